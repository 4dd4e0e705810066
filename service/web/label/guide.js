// @ts-check
// Filming a sitting, hands free: it says what to change, shows a symbol, and goes on when that has been drawn.

import { randomId, request } from "../common/api.js";
import { keepAwake } from "../common/awake.js";
import { fill, h } from "../common/dom.js";
import { explain } from "../common/refusals.js";
import { palmPicture, symbolPicture } from "../common/strokes.js";
import { keyButton } from "./keys.js";
import { livePicture } from "./live_picture.js";
import { t as common } from "./phrases.js";
import { t } from "./sitting_phrases.js";
import { readingText } from "./sitting_words.js";
import { loading } from "./work.js";

/** @typedef {"ready" | "filming" | "shown" | "paused"} Phase */

/** To read what to change, and change it. The lamp may be across the room. @type {Record<string, number>} */
const SECONDS_TO_GET_READY = { usual: 6, other_hand: 8, further: 10, dimmer: 15 };
const SECONDS_BEFORE_A_BLANK = 6;
const RESULT_MS = 2000;

/** The sitting that its two people have just agreed to. Any other is not filmed until they say so again. */
let agreedTo = "";

/** @param {string} id */
export function beginFilming(id) {
  agreedTo = id;
  location.hash = `sitting/${id}/film`;
}

/**
 * All the takes that are not recorded yet, or else the one of that `number` again.
 * @param {string} id
 * @param {number | null} number
 */
export function guideView(id, number) {
  let isOpen = true;
  let stop = () => {};
  const view = {
    element: h("div", { class: "stack" }),
    keys: {},
    close() {
      isOpen = false;
      stop();
    },
  };
  loading(view.element, async () => {
    const sitting = await request("GET", `/v1/sittings/${id}`);
    const recorded = new Set(sitting.takes.map((/** @type {any} */ take) => take.number));
    const due = Array.from(sitting.plan, (_, index) => index + 1).filter((n) =>
      number ? n === number : !recorded.has(n),
    );
    if (!isOpen) return;
    if (!due.length) return location.replace(`#sitting/${id}`);
    const start = () => {
      agreedTo = "";
      const { element, keys, close } = guide(sitting, due);
      fill(view.element, element);
      [view.keys, stop] = [keys, close];
    };
    if (agreedTo === id) start();
    else fill(view.element, consentAgain(sitting, number, start));
  });
  return view;
}

/**
 * @param {any} sitting
 * @param {number | null} number
 * @param {() => void} start
 */
function consentAgain(sitting, number, start) {
  const isRecorded = sitting.takes.some((/** @type {any} */ take) => take.number === number);
  return h(
    "div",
    { class: "panel stack" },
    h("h2", {}, t("stillAgree", sitting)),
    h("p", { class: "notice" }, sitting.consent.statement),
    isRecorded && h("p", { class: "failed" }, t("correctionsGo")),
    h(
      "div",
      { class: "row" },
      h("button", { class: "primary big", onclick: start }, t("weAgree")),
      h("a", { class: "button quiet", href: `#sitting/${sitting.id}` }, common("cancel")),
    ),
  );
}

/**
 * @param {any} sitting
 * @param {number[]} due
 */
function guide(sitting, due) {
  let place = 0;
  /** @type {Phase} */
  let phase = "ready";
  let timer = 0;
  /** The last attempt at the take in hand, and whether it has been kept. A pause must not have that one filmed again. */
  let attempt = "";
  let isKept = false;
  const prompt = () => sitting.plan[due[place] - 1];

  const cue = h("div", { id: "cue", class: "panel cue", "aria-live": "polite" });
  const time = /** @type {HTMLProgressElement} */ (h("progress", { "aria-label": t("timeLeft") }));
  const count = h("strong", { id: "take-count" });
  const pauseButton = keyButton("Space", { onclick: togglePause }, t("pause"));
  const picture = livePicture("/v1/sittings/camera", { watching: false }, (report) => {
    if (report.result?.attempt === attempt && !report.result.problem) isKept = true;
    if (phase !== "filming") return;
    if (report.result?.attempt === attempt) return showResult(report.result);
    if (report.type && report.attempt !== attempt && !report.error) return;
    picture.show(report, prompt().answer ? common("cameraReady") : t("recording"));
    time.value = 1 - (report.progress ?? 0);
  });

  /**
   * @param {Phase} next
   * @param {...unknown} content
   */
  function enter(next, ...content) {
    clearTimeout(timer);
    phase = cue.dataset.phase = next;
    if (next === "filming" || next === "ready") [attempt, isKept] = [randomId(), false];
    const take = next === "filming" ? { sitting: sitting.id, number: due[place], attempt } : null;
    picture.feed.wish({ take, watching: take !== null });
    picture.wipe();
    count.textContent = t("takeOf", { take: due[place], takes: sitting.plan.length });
    pauseButton.setAttribute("aria-pressed", String(next === "paused"));
    fill(cue, content);
  }

  function getReady() {
    const { variety } = prompt();
    const seconds = h("p", { class: "countdown", "aria-hidden": true });
    const title = h("h2", {}, t(`variety.${variety}`));
    enter("ready", title, h("p", {}, t(`do.${variety}`, sitting)), seconds);
    /** @param {number} left */
    const tick = (left) => {
      if (!left) return film();
      seconds.textContent = String(left);
      timer = setTimeout(tick, 1000, left - 1);
    };
    tick(SECONDS_TO_GET_READY[variety] ?? SECONDS_BEFORE_A_BLANK);
  }

  function film() {
    const { card, answer, variety } = prompt();
    const asked = card.symbols[answer - 1];
    time.value = 1;
    enter(
      "filming",
      h("h2", {}, asked ? common("drawThis") : t("drawNothing")),
      asked ? palmPicture(asked.strokes, asked.name) : h("p", {}, t(`do.${variety}`, sitting)),
      time,
    );
  }

  /** @param {any} result */
  function showResult({ problem, right, reading }) {
    if (problem) return pause(h("p", { class: "failed", role: "alert" }, explain(problem.status, problem)));
    enter(
      "shown",
      h("h2", { class: right ? "good" : "failed" }, readingText(prompt(), reading)),
      reading.strokes.length > 0 && symbolPicture(reading.strokes),
      !right && h("p", { class: "muted" }, t("missesHelp")),
    );
    timer = setTimeout(move, RESULT_MS, 1);
  }

  /** @param {number} step */
  function move(step) {
    if (place + step >= due.length) return location.replace(`#sitting/${sitting.id}`);
    const before = prompt().variety;
    place = Math.max(0, place + step);
    if (prompt().variety === before && phase !== "paused") film();
    else getReady();
  }

  /** @param {unknown} [why] */
  function pause(why) {
    enter("paused", h("h2", {}, t("paused")), why, h("button", { class: "primary big", onclick: goOn }, t("goOn")));
  }

  function goOn() {
    if (isKept) move(1);
    else getReady();
  }

  function togglePause() {
    if (phase === "paused") goOn();
    else pause();
  }

  const again = () => move(isKept ? 0 : -1);
  // Nobody should be filmed by a tab that they cannot see.
  const onHidden = () => document.hidden && phase !== "paused" && pause();
  document.addEventListener("visibilitychange", onHidden);
  keepAwake();
  getReady();
  return {
    element: [
      h(
        "div",
        { class: "row" },
        count,
        h("span", { class: "end" }),
        keyButton("←", { class: "quiet", onclick: again }, t("again")),
        keyButton("→", { class: "quiet", onclick: () => move(1) }, common("skip")),
        pauseButton,
        h("a", { class: "button", href: `#sitting/${sitting.id}` }, t("finish")),
      ),
      h("div", { class: "halves guide" }, cue, h("div", { class: "panel" }, picture.element)),
    ],
    keys: { Space: togglePause, Enter: () => phase === "ready" && film(), ArrowLeft: again, ArrowRight: () => move(1) },
    close() {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", onHidden);
      picture.close();
    },
  };
}
