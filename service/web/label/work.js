// Waiting on the service: actions in the order that they were asked for, and long jobs.

import { ApiError, request, sleep } from "../common/api.js";
import { toast } from "../common/dom.js";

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

/** Gives a function that queues actions, so that keys pressed faster than the service answers each count once. */
export function oneAtATime() {
  let last = Promise.resolve();
  return (action) => (last = last.then(() => attempt(action)).catch(reportError));
}

/** Follow a job to its end, and give its last status. `onProgress` may return false to stop following. */
export async function follow(job, onProgress = () => {}) {
  while (job.state === "running" && onProgress(job) !== false) {
    await sleep(POLL_MS);
    job = await request("GET", `/v1/jobs/${job.id}`);
  }
  return job;
}
