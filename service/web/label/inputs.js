// The two ways to draw a prompted symbol. Each calls `save(drawing)`, and is `{element, submit, clear, close}`.

import { fill, h, s } from "../common/dom.js";
import { t as shared } from "../common/phrases.js";
import { recall, remember } from "../common/storage.js";
import { drawingPad, pathData } from "../common/strokes.js";
import { Feed } from "../palm/feed.js";
import { cameraChoice, Source } from "../table/source.js";
import { keyButton } from "./keys.js";
import { t } from "./phrases.js";

const PAUSE_MS = 1200;

export function padInput(save) {
  let timer = null;
  let saving = false;
  const onchange = () => remember("label.byItself", byItself.checked);
  const byItself = h("input", { type: "checkbox", checked: recall("label.byItself", false), onchange });
  const button = keyButton("Enter", { class: "primary", disabled: true, onclick: submit }, t("save"));
  const pad = drawingPad({
    onChange(strokes) {
      button.disabled = !strokes.length;
      if (byItself.checked && strokes.length) timer = setTimeout(submit, PAUSE_MS);
    },
  });
  pad.element.addEventListener("pointerdown", () => clearTimeout(timer));

  /** The drawing stays on the pad until it is stored, so a refusal loses nothing. */
  async function submit() {
    clearTimeout(timer);
    if (saving || !pad.strokes.length) return;
    saving = true;
    if (await save({ strokes: structuredClone(pad.strokes) })) pad.clear();
    saving = false;
  }

  const controls = h("div", { class: "row centred" }, button, keyButton("Esc", { onclick: pad.clear }, t("clear")));
  const option = h("label", { class: "row centred muted" }, byItself, t("saveByItself"));
  return {
    element: h("div", { class: "stack" }, pad.element, controls, option),
    submit,
    clear: pad.clear,
    close: () => clearTimeout(timer),
  };
}

export function cameraInput(save) {
  const film = h("div", { class: ["film", !cameraChoice().mirror && "mirrored"] });
  const overlay = s("svg", { "aria-hidden": true });
  const status = h("p", { id: "camera-status", role: "status" }, t("cameraStarting"));
  const retry = h("button", { hidden: true, onclick: () => source.use("page") }, t("tryAgain"));
  let trail = [[]];

  const feed = new Feed("/v1/gestures/camera", { wishes: { watching: true }, onReport });
  const source = new Source(feed, () => {
    fill(film, source.camera && [source.camera.preview(), overlay]);
    retry.hidden = !source.error;
    if (source.error) status.textContent = source.error;
  });

  function onReport({ size, touch, busy, trouble, drawing, error }) {
    if (drawing && drawing.id !== feed.wishes.received) {
      feed.wish({ received: drawing.id });
      save(drawing);
    }
    if (source.error || !(size || error)) return;
    const text = error ?? (trouble ? shared(`trouble.${trouble}`) : t(busy ? "cameraDrawing" : "cameraReady"));
    if (status.textContent !== text) status.textContent = text;
    if (size) trace(size, touch, busy);
  }

  /** Where the finger has touched so far. */
  function trace([width, height], touch, busy) {
    if (!busy) trail = [[]];
    else if (touch) trail.at(-1).push(touch);
    else if (trail.at(-1).length) trail.push([]);
    overlay.setAttribute("viewBox", `0 0 ${width} ${height}`);
    fill(
      overlay,
      trail.filter((line) => line.length).map((line) => s("path", { class: "track", d: pathData(line) })),
    );
  }

  source.use("page");
  return {
    element: h("div", { class: "stack centred" }, film, status, retry),
    close() {
      source.close();
      feed.close();
    },
  };
}
