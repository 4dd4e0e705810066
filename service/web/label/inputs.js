// The two ways to draw a prompted symbol. Each calls `save(drawing)`, and is `{element, submit, clear, flush, close}`.

import { h } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { drawingPad } from "../common/strokes.js";
import { keyButton } from "./keys.js";
import { livePicture } from "./live_picture.js";
import { t } from "./phrases.js";

const PAUSE_MS = 1200;

export function padInput(save) {
  let timer = null;
  const onchange = () => {
    remember("label.byItself", byItself.checked);
    if (!byItself.checked) clearTimeout(timer);
  };
  const byItself = h("input", { type: "checkbox", checked: recall("label.byItself", false), onchange });
  const button = keyButton("Enter", { class: "primary", disabled: true, onclick: submit }, t("save"));
  const pad = drawingPad({
    onChange(strokes) {
      clearTimeout(timer);
      button.disabled = !strokes.length;
      if (byItself.checked && strokes.length) timer = setTimeout(submit, PAUSE_MS);
    },
  });
  pad.element.addEventListener("pointerdown", () => clearTimeout(timer));

  /** The pad is free at once for the next drawing, however slow the save. */
  function submit() {
    clearTimeout(timer);
    const isTaken = pad.strokes.length > 0 && save({ strokes: structuredClone(pad.strokes) });
    if (isTaken) pad.clear();
    return isTaken;
  }

  /** What would save by itself in a moment is saved now, while its symbol is still the one asked for. */
  const flush = () => byItself.checked && submit();

  const controls = h("div", { class: "row centred" }, button, keyButton("Esc", { onclick: pad.clear }, t("clear")));
  const option = h("label", { class: "row centred muted" }, byItself, t("saveByItself"));
  return {
    element: h("div", { class: "stack" }, pad.element, controls, option),
    submit,
    clear: pad.clear,
    flush,
    close: flush,
  };
}

/** `asked()` gives the symbol that is asked for now. A drawing is saved under the one at its beginning. */
export function cameraInput(save, asked) {
  let begunFor = null;
  const picture = livePicture("/v1/gestures/camera", { watching: true }, (report) => {
    const { drawing, touch, busy } = report;
    if (drawing && drawing.id !== picture.feed.wishes.received) {
      picture.feed.wish({ received: drawing.id });
      save(drawing, begunFor ?? asked());
      begunFor = null;
    } else if (touch) begunFor ??= asked();
    else if (!busy) begunFor = null;
    picture.show(report, t("cameraReady"));
  });
  return { element: picture.element, close: picture.close };
}
