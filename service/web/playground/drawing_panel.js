// @ts-check
// The drawing, from the pad or the camera. It can become a symbol itself.

import { fill, h } from "../common/dom.js";
import { drawingPad } from "../common/strokes.js";
import { airInput } from "./air.js";
import { t } from "./phrases.js";

/** @typedef {import("./snippets.js").Strokes} Strokes */

const LONGEST_NAME = 200;

/**
 * @param {() => void} onChange
 * @param {(name: string, strokes: Strokes) => void} onSymbol The name may be empty.
 */
export function drawingPanel(onChange, onSymbol) {
  /** @type {Strokes} */
  let strokes = [];
  /** @type {ReturnType<typeof airInput> | null} */
  let air = null;

  const stage = h("div", { class: "stage" });
  const name = h("input", { maxlength: LONGEST_NAME, "aria-label": t("name"), placeholder: t("name") });
  const add = h("button", { disabled: true }, t("addOwn"));
  const pad = drawingPad({ onChange: take });
  pad.element.addEventListener("pointermove", (/** @type {PointerEvent} */ move) => move.buttons && take(pad.strokes));
  const inputs = ["pad", "air"].map((kind) =>
    h("button", { "aria-pressed": kind === "pad", onclick: () => use(kind === "air") }, t(`input.${kind}`)),
  );

  /** @param {Strokes} drawn */
  function take(drawn) {
    strokes = drawn.map((stroke) => stroke.map(([x, y]) => [Number(x.toFixed(1)), Number(y.toFixed(1))]));
    add.disabled = !strokes.length;
    onChange();
  }

  /** @param {boolean} inAir */
  function use(inAir) {
    if (inAir === Boolean(air)) return;
    air?.close();
    air = inAir ? airInput(take) : null;
    inputs.forEach((button, place) => button.setAttribute("aria-pressed", String(inAir === Boolean(place))));
    fill(stage, air?.element ?? pad.element);
    pad.clear();
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    if (!strokes.length) return;
    onSymbol(name.value.replace(/\p{Cc}/gu, " ").trim(), strokes);
    name.value = "";
    pad.clear();
  }

  fill(stage, pad.element);
  const element = h(
    "section",
    { class: "stack" },
    h("h2", { class: "unseen" }, t("drawing")),
    h("div", { class: "row sets" }, inputs, h("button", { class: "quiet", onclick: pad.clear }, t("clear"))),
    stage,
    h("form", { class: "row own", onsubmit }, name, add),
  );
  return { element, strokes: () => strokes };
}
