// @ts-check
// A reveal from a recording: take a video, show how far it has been watched, and reveal it. A reload comes back here.

import { ApiError, request, sleep } from "../common/api.js";
import { fill, h, toast } from "../common/dom.js";
import { enter } from "../common/entry.js";
import { masthead } from "../common/masthead.js";
import { t as common } from "../common/phrases.js";
import { dropDoublePresses } from "../common/presses.js";
import { explain } from "../common/refusals.js";
import { t } from "./phrases.js";
import { revealScreen } from "./revealing.js";
import { chooseButton, PAGE, progressBar, sendVideo, takeDrops } from "./sending.js";

/** @typedef {import("./revealing.js").Recording} Recording */

const POLL_EVERY_MS = 500;
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {unknown} error */
function wordsFor(error) {
  if (!(error instanceof ApiError)) throw error;
  return error.message;
}

/** @param {Recording} recording */
function waitingScreen({ id, problem }) {
  /** @param {File} video */
  const send = (video) => sendVideo(id, video).catch((error) => toast(wordsFor(error)));
  const phone = h("div", { class: "panel stack centred" });
  request("POST", `/v1/recordings/${id}/invitation`).then(
    ({ qr, url }) => {
      const code = h("img", { class: "qr", src: qr, alt: t("phoneCode"), "data-url": url });
      fill(phone, h("h2", {}, t("fromPhone")), code);
    },
    (error) => fill(phone, h("p", { class: "muted" }, wordsFor(error))),
  );
  const why = problem && (problem.status === 415 ? t("notAVideo") : explain(problem.status, problem));
  const zone = h("div", { class: "panel stack centred drop" }, h("h2", {}, t("dropHere")), chooseButton(send));
  return [
    h("h1", {}, t("title")),
    h("p", {}, t("howToFilm")),
    why && h("p", { class: "notice", role: "alert" }, why),
    h("div", { class: "ways" }, takeDrops(zone, send), phone),
    h("p", { class: "muted" }, t("private")),
    h("a", { href: `${PAGE}#demo` }, t("demo")),
  ];
}

/** @param {Recording} recording */
function anotherButton({ id }) {
  const onclick = async () => {
    await request("DELETE", `/v1/recordings/${id}`).catch(wordsFor);
    location.assign(PAGE);
  };
  return h("button", { "data-key": "another", onclick }, t("another"));
}

/** @param {Recording} recording */
function nothingScreen(recording) {
  const advice = `trouble.${recording.why_nothing}`;
  return [
    h("h1", {}, t("nothingFound")),
    advice in common.phrases && h("p", { class: "notice" }, common(advice)),
    h("p", {}, t("howToFilm")),
    anotherButton(recording),
  ];
}

/** @param {...unknown} content */
function show(...content) {
  fill(main, h("section", { class: "stack centred" }, content));
}

/** @param {string} id */
async function follow(id) {
  let shown = "";
  let bar = progressBar("");
  for (; ; await sleep(POLL_EVERY_MS)) {
    /** @type {Recording | null} */
    const recording = await request("GET", `/v1/recordings/${encodeURIComponent(id)}`).catch((error) => {
      if ([0, 503].includes(error.status)) return toast(error.message);
      throw error;
    });
    if (!recording) continue;
    const { state, problem, drawings, progress } = recording;
    if (state === "done" && !drawings.length) return show(nothingScreen(recording));
    if (state === "done") return fill(main, revealScreen(recording, anotherButton(recording)));
    if (shown !== (shown = `${state} ${problem?.detail}`)) {
      if (state === "waiting") show(waitingScreen(recording));
      else show((bar = progressBar(t(state))).parts, anotherButton(recording));
    }
    bar.show(progress);
  }
}

async function start() {
  await enter(main, t("title"), { ownerOnly: true });
  addEventListener("hashchange", () => location.reload());
  try {
    if (["", "#demo"].includes(location.hash)) {
      const { id } = await request("POST", `/v1/recordings?demo=${location.hash === "#demo"}`);
      history.replaceState(null, "", `#${id}`);
    }
    await follow(location.hash.slice(1));
  } catch (error) {
    const again = h("a", { class: "button", href: PAGE }, t("another"));
    show(h("h1", {}, t("title")), h("p", { class: "notice" }, wordsFor(error)), again);
  }
}

document.title = `${t("title")} · ${common("brand")}`;
document.body.prepend(masthead());
dropDoublePresses();
start();
