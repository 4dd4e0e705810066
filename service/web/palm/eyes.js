// All that a screen may show of the camera while a round is secret: whether the hands are in view.

import { fill, h } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { t } from "./phrases.js";

const MARKS = { none: "–", hidden: "!", blind: "!", away: "○", seen: "●" };

function stateOf(report) {
  if (!report.watching) return report.hidden ? "hidden" : "none";
  if (["muted", "frozen"].includes(report.trouble)) return "blind";
  return report.hands || report.busy ? "seen" : "away";
}

/** `{element, show(report)}`. */
export function eyesStatus() {
  const element = h("div", { class: "eyes", role: "status" });
  let shown = null;

  function show(report) {
    const state = stateOf(report);
    const trouble = report.watching && (!report.busy || state === "blind") && report.trouble;
    const advice = report.error ?? (trouble ? common(`trouble.${trouble}`) : "");
    if (shown === state + advice) return;
    shown = state + advice;
    element.dataset.state = state;
    const mark = h("span", { "aria-hidden": true }, MARKS[state]);
    const words = state === "blind" ? common("cameraBlind") : t(`eyes.${state}`);
    fill(element, h("strong", {}, mark, words), h("span", { class: "muted" }, advice));
  }

  return { element, show };
}
