// @ts-check
// What the service made of the drawing.

import { fill, h } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { t } from "./phrases.js";
import { pictureOf, shortName } from "./symbols_panel.js";

/** @typedef {{name: string, sure: boolean, reason: string | null, probabilities: number[]}} Recognition */

const SHOWN = 6;
const VIEW_DOUBTS = ["slow_swipe", "too_dark", "too_far"];
const percent = new Intl.NumberFormat(language, { style: "percent" });

export function rankingPanel() {
  const verdict = h("p", { id: "verdict", role: "status" });
  const ranks = h("ol", { class: "ranks" });

  /**
   * @param {string} text
   * @param {unknown[]} rows
   */
  function say(text, rows = [], isSure = false) {
    if (verdict.textContent !== text) verdict.textContent = text;
    verdict.classList.toggle("sure", isSure);
    fill(ranks, rows);
  }

  /**
   * @param {Recognition} found
   * @param {import("./chosen.js").Choice} choice The one that it was asked of.
   * @param {string | null} doubt The camera's own, which the strokes alone do not show.
   */
  function show({ name, sure, reason, probabilities }, { symbols, directed }, doubt) {
    if (doubt && VIEW_DOUBTS.includes(doubt)) [sure, reason] = [false, doubt];
    // Symbols of one name are examples of one symbol.
    const byName = new Map(symbols.toReversed().map((symbol) => [symbol.name, { symbol, value: 0 }]));
    symbols.forEach((symbol, place) => (/** @type {any} */ (byName.get(symbol.name)).value += probabilities[place]));
    const rows = [...byName.values()]
      .sort((a, b) => b.value - a.value)
      .slice(0, SHOWN)
      .map(({ symbol, value }) =>
        h(
          "li",
          { style: { "--share": value } },
          pictureOf(symbol, directed),
          h("span", {}, shortName(symbol.name)),
          h("b", {}, percent.format(value)),
        ),
      );
    say(sure ? t("sure", { name: shortName(name) }) : t(`reason.${reason}`), rows, sure);
  }

  return { element: h("section", { class: "panel stack" }, h("h2", {}, t("ranking")), verdict, ranks), say, show };
}
