// The card and the die.

import { h, s } from "../common/dom.js";
import { symbolPicture } from "../common/strokes.js";
import { t } from "./phrases.js";

// prettier-ignore
const PIPS = {
  1: [[2, 2]],
  2: [[1, 3], [3, 1]],
  3: [[1, 3], [2, 2], [3, 1]],
  4: [[1, 1], [1, 3], [3, 1], [3, 3]],
  5: [[1, 1], [1, 3], [2, 2], [3, 1], [3, 3]],
};

/** Five numbered symbols, with `chosen` marked. With `onPick(number)` each is a button. */
export function cardFace(card, { chosen = null, onPick } = {}) {
  const symbols = card.symbols.map(({ strokes }, index) => {
    const n = index + 1;
    const common = { class: ["slot", n === chosen && "chosen"], "data-symbol": n, "aria-label": t("symbol", { n }) };
    const content = [symbolPicture(strokes), h("b", {}, n)];
    if (!onPick) return h("span", { ...common, role: "img", "aria-current": n === chosen }, content);
    const button = { type: "button", "data-key": `symbol-${n}`, "aria-pressed": n === chosen };
    return h("button", { ...common, ...button, onclick: () => onPick(n) }, content);
  });
  return h("div", { class: "card", role: "group", "aria-label": t("card"), "data-level": card.level }, symbols);
}

export function dieFace(die) {
  const marks = PIPS[die]?.map(([x, y]) => s("circle", { cx: x * 24 + 2, cy: y * 24 + 2, r: 9 }));
  return s(
    "svg",
    { class: "die", viewBox: "0 0 100 100", role: "img", "aria-label": t("dieShows", { die }), "data-die": die },
    s("rect", { x: 3, y: 3, width: 94, height: 94, rx: 20 }),
    marks ?? s("text", { x: 50, y: 74 }, "?"),
  );
}
