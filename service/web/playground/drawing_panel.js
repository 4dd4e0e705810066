// @ts-check
// The drawing, from the pad or the camera. It can become a symbol itself.

import { fill, h } from "../common/dom.js";
import { drawingPad } from "../common/strokes.js";
import { airInput } from "./air.js";
import { t } from "./phrases.js";

/** @typedef {import("./snippets.js").Strokes} Strokes */

const LONGEST_NAME = 200;
const INPUTS = /** @type {const} */ (["pad", "point", "pinch"]);

/**
 * @param {() => void} onChange
 * @param {(symbol: import("./chosen.js").Drawn) => void} onSymbol Its name may be empty.
 * @param {() => import("./snippets.js").Body["symbols"]} symbols
 */
export function drawingPanel(onChange, onSymbol, symbols) {
  /** @type {Strokes} */
  let strokes = [];
  /** @type {ReturnType<typeof airInput> | null} */
  let air = null;
  /** @type {string | null} */
  let doubt = null;
  /** @type {(typeof INPUTS)[number]} */
  let input = "pad";

  const stage = h("div", { class: "stage" });
  const name = h("input", { maxlength: LONGEST_NAME, "aria-label": t("name"), placeholder: t("name") });
  const add = h("button", { disabled: true }, t("addOwn"));
  const pad = drawingPad({ onChange: take });
  pad.element.addEventListener("pointermove", (/** @type {PointerEvent} */ move) => move.buttons && take(pad.strokes));
  const [directed, reject] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const inputs = INPUTS.map((kind) =>
    h("button", { "aria-pressed": kind === input, onclick: () => use(kind) }, t(`input.${kind}`)),
  );

  /**
   * @param {Strokes} drawn
   * @param {string | null} [reason] Why the camera's side was not sure of it.
   */
  function take(drawn, reason = null) {
    doubt = reason;
    strokes = drawn.map((stroke) => stroke.map(([x, y]) => [Number(x.toFixed(1)), Number(y.toFixed(1))]));
    add.disabled = !strokes.length;
    onChange();
  }

  /** @param {(typeof INPUTS)[number]} kind */
  function use(kind) {
    if (kind === input) return;
    input = kind;
    air?.close();
    air = kind === "pad" ? null : airInput(kind, symbols, take);
    inputs.forEach((button, place) => button.setAttribute("aria-pressed", String(INPUTS[place] === kind)));
    fill(stage, air?.element ?? pad.element);
    pad.clear();
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    if (!strokes.length) return;
    const marks = { ...(directed.checked && { directed: true }), ...(reject.checked && { reject: true }) };
    onSymbol({ name: name.value.replace(/\p{Cc}/gu, " ").trim(), strokes, ...marks, own: true });
    name.value = "";
    reject.checked = false;
    pad.clear();
  }

  fill(stage, pad.element);
  const element = h(
    "section",
    { class: "stack" },
    h("h2", { class: "unseen" }, t("drawing")),
    h("div", { class: "row sets" }, inputs, h("button", { class: "quiet", onclick: pad.clear }, t("clear"))),
    stage,
    h("label", { class: "choice" }, directed, t("ownDirected")),
    h("label", { class: "choice" }, reject, t("ownReject")),
    h("form", { class: "row own", onsubmit }, name, add),
  );
  return { element, strokes: () => strokes, doubt: () => doubt, followSymbols: () => air?.followSymbols() };
}
