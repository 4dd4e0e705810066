// @ts-check
// How to play: a few pictured steps in the page before a device's first game, and the whole rules on request.

import { titled } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { t } from "./phrases.js";

/**
 * A game's help. Its steps and rules are named by their phrases, `GAME.step.NAME` and `GAME.rule.NAME`.
 * @typedef {{game: "ladon" | "smileys", steps: Record<string, () => SVGElement>, rules: string[]}} Help
 */

/** @param {Help} help */
function steps({ game, steps: pictures }) {
  /** @param {[string, () => SVGElement]} step */
  const item = ([name, picture]) =>
    h("li", {}, picture(), h("p", {}, h("b", {}, t(`${game}.step.${name}`)), " ", t(`${game}.step.${name}.how`)));
  return h("ol", { class: "steps" }, Object.entries(pictures).map(item));
}

/** @param {Help} help */
export function openRules(help) {
  /** @param {string} name */
  const rule = (name) => [h("dt", {}, t(`${help.game}.rule.${name}`)), h("dd", {}, t(`${help.game}.rule.${name}.how`))];
  const rules = h("dl", { class: "rules" }, help.rules.map(rule));
  titled(t(`${help.game}.title`), steps(help), h("h3", {}, t("rules")), rules).classList.add("help");
}

/**
 * For a page that has no menu.
 * @param {Help} help
 */
export function rulesButton(help) {
  return h("button", { class: "quiet", "data-key": "rules", onclick: () => openRules(help) }, t("rules"));
}

/**
 * The steps, which never stand in the way of play. `element` is hidden on a device that has been shown them, and
 * `seen()` makes this such a device.
 * @param {Help} help
 */
export function firstSteps(help) {
  const key = `learnt.${help.game}`;
  const element = h("aside", { class: "first-steps panel", "aria-label": t("howToPlay"), hidden: recall(key, false) });

  function seen() {
    remember(key, true);
    element.hidden = true;
  }

  const all = h("button", { class: "quiet", onclick: () => openRules(help) }, t("allRules"));
  const hide = h("button", { class: "quiet", onclick: seen }, t("hide"));
  element.append(h("div", { class: "row" }, h("strong", {}, t(`${help.game}.title`)), all, hide), steps(help));
  return { element, seen };
}
