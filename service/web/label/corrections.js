// @ts-check
// What an imported export would change about gestures that are here already. Nothing changes until the button is pressed.

import { h } from "../common/dom.js";
import { t } from "./phrases.js";
import { verdictText } from "./verdict.js";
import { attempt } from "./work.js";

/**
 * @param {{corrected: number, corrections: {writer: string, before: any, after: any}[]}} imported
 * @param {() => Promise<{updated?: number}>} apply
 */
export function correctionsPanel({ corrected, corrections }, apply) {
  const rest = corrected - corrections.length;
  const onclick = async () => {
    button.disabled = true;
    const done = await attempt(apply);
    button.disabled = false;
    if (done) panel.replaceChildren(t("relabelled", { n: done.updated ?? 0 }));
  };
  const button = /** @type {HTMLButtonElement} */ (h("button", { class: "primary", onclick }, t("applyCorrections")));
  const lines = corrections.map(({ writer, before, after }) =>
    h("li", {}, `${writer}: ${verdictText(before)} → ${verdictText(after)}`),
  );
  const panel = h(
    "div",
    { class: "notice stack corrections", role: "status" },
    h("p", {}, t("wouldChange", { n: corrected })),
    h("ul", { class: "scrolling", tabindex: 0 }, lines, rest > 0 && h("li", {}, t("andMore", { n: rest }))),
    h("div", {}, button),
  );
  return panel;
}
