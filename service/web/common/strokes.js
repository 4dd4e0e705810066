// Strokes as pictures: a symbol, a drawing replayed on a palm, and a pad to draw on.

import { s } from "./dom.js";
import { t } from "./phrases.js";

/** An open hand, fingers up, in a box of 200 by 240. Drawings go in the square PALM_AREA. */
export const PALM_OUTLINE =
  "M66 238C65 226 60 216 50 204C38 190 24 168 8 140C1 127 16 116 27 127C33 133 39 141 45 147" +
  "C47 134 46 118 44 102L38 38C37 20 62 18 65 35L73 88Q76 92 78 87L80 17C81 -1 107 -1 108 17L111 86" +
  "Q114 91 116 87L125 28C128 11 152 14 151 32L146 96Q148 101 151 98L167 60C174 45 195 52 190 69" +
  "L175 122C172 136 173 152 171 170C169 196 156 214 153 238Z";
export const PALM_AREA = { x: 64, y: 112, size: 90 };

/** Scale and centre strokes into a square, keeping their shape. */
export function fit(strokes, { x, y, size }) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [px, py] of strokes.flat()) {
    [left, top, right, bottom] = [Math.min(left, px), Math.min(top, py), Math.max(right, px), Math.max(bottom, py)];
  }
  const scale = size / (Math.max(right - left, bottom - top) || 1);
  const place = ([px, py]) => [
    x + size / 2 + (px - (left + right) / 2) * scale,
    y + size / 2 + (py - (top + bottom) / 2) * scale,
  ];
  return strokes.filter((stroke) => stroke.length).map((stroke) => stroke.map(place));
}

/** One stroke as SVG path data. A single point becomes a dot. */
export function pathData(stroke) {
  return `M${stroke.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}l0.01 0`;
}

function picture(kind, viewBox, label, ...children) {
  const access = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return s("svg", { class: kind, viewBox, ...access }, children);
}

function ink(strokes, area) {
  return fit(strokes, area).map((stroke) => s("path", { class: "ink", d: pathData(stroke) }));
}

/** Strokes in a square, in the colour of the text. */
export function symbolPicture(strokes, label) {
  return picture("symbol", "0 0 100 100", label, ink(strokes, { x: 10, y: 10, size: 80 }));
}

export function palmPicture(strokes = [], label) {
  return picture("palm", "0 0 200 240", label, s("path", { class: "skin", d: PALM_OUTLINE }), ink(strokes, PALM_AREA));
}

/** Draw a picture's strokes again, one after another, in `duration` milliseconds. It must be in the page. */
export function replay(svg, { duration = 1400, delay = 0 } = {}) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const paths = [...svg.querySelectorAll(".ink")];
  const lengths = paths.map((path) => path.getTotalLength() + 1);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  paths.forEach((path, index) => {
    const length = lengths[index];
    const strokeDasharray = `${length} ${length * 2}`;
    const share = (duration * length) / total;
    for (const earlier of path.getAnimations()) earlier.cancel();
    path.animate(
      [
        { strokeDasharray, strokeDashoffset: length, opacity: 0 },
        { opacity: 1, offset: 0.01 },
        { strokeDasharray, strokeDashoffset: 0, opacity: 1 },
      ],
      { duration: share, delay, fill: "backwards" },
    );
    delay += share;
  });
}

/** A square for a finger or the mouse: `{element, strokes, clear()}`. Points are `[x, y, seconds]`. */
export function drawingPad({ onChange } = {}) {
  const element = s("svg", { class: "pad", viewBox: "0 0 100 100", role: "img", "aria-label": t("padLabel") });
  const strokes = [];
  let pointer = null;
  let began = 0;

  function extend(event) {
    if (event.pointerId !== pointer) return;
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(element.getScreenCTM().inverse());
    strokes.at(-1).push([x, y, (event.timeStamp - began) / 1000].map((value) => Number(value.toFixed(3))));
    element.lastChild.setAttribute("d", pathData(strokes.at(-1)));
  }

  function lift(event) {
    if (event.pointerId !== pointer) return;
    pointer = null;
    onChange?.(strokes);
  }

  element.addEventListener("pointerdown", (event) => {
    if (pointer !== null) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    if (!strokes.length) began = event.timeStamp;
    strokes.push([]);
    element.append(s("path", { class: "ink" }));
    extend(event);
  });
  element.addEventListener("pointermove", extend);
  element.addEventListener("pointerup", lift);
  element.addEventListener("pointercancel", lift);

  function clear() {
    pointer = null;
    strokes.length = 0;
    element.replaceChildren();
    onChange?.(strokes);
  }

  return { element, strokes, clear };
}
