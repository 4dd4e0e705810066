// Waiting on the service: actions in the order that they were asked for, and long jobs.

import { ApiError, request, sleep } from "../common/api.js";
import { dialog, fill, h, toast } from "../common/dom.js";
import { t } from "./phrases.js";

const POLL_MS = 400;

/** Run an action, and show a refusal to the person. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
  }
}

/** Run what fills `element`. If the service refuses, the element says so, and offers to try again. */
export async function loading(element, load) {
  try {
    await load();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    fill(
      element,
      failure(error, () => loading(element, load)),
    );
  }
}

export function failure(error, retry) {
  return h("div", { class: "notice row", role: "alert" }, error.message, h("button", { onclick: retry }, t("tryAgain")));
}

/** Ask before something that cannot be undone. */
export function confirmFirst(title, help, yes, action) {
  const onclick = async () => {
    button.disabled = true;
    await attempt(() => action().then(() => box.close()));
    button.disabled = false;
  };
  const button = h("button", { class: "primary", onclick }, yes);
  const box = dialog(
    title,
    h("h2", {}, title),
    h("p", {}, help),
    h("div", { class: "row" }, h("button", { onclick: () => box.close() }, t("cancel")), button),
  );
}

/** Whether the same request may well succeed later. */
export function isPassing({ status }) {
  return status === 0 || status === 429 || status >= 500;
}

/** Gives a function that queues actions, so that keys pressed faster than the service answers each count once. */
export function oneAtATime() {
  let last = Promise.resolve();
  return (action) => (last = last.then(() => attempt(action)).catch(reportError));
}

/** Follow a job to its end, and give its last status. `onProgress` may return false to stop following. */
export async function follow(job, onProgress = () => {}) {
  while (job.state === "running" && onProgress(job) !== false) {
    await sleep(POLL_MS);
    job = await request("GET", `/v1/jobs/${job.id}`).catch((error) => {
      if (!(error instanceof ApiError)) throw error;
      return isPassing(error) ? { ...job, unreachable: true } : { ...job, state: "failed", problem: error.problem };
    });
  }
  return job;
}

/** Why a job did not end well, as a request's refusal. */
export function failureOf({ state, problem, error }) {
  if (state === "stopped") return new ApiError(409, { code: "job_stopped" });
  return new ApiError(problem?.status ?? 500, problem ?? { detail: error });
}
