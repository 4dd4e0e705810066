// @ts-check
// The drift from palm to palm: the card's symbol melts into the first drawing, and each drawing into the next.

import { titled } from "../common/dialogs.js";
import { h, s } from "../common/dom.js";
import { fit, pathData } from "../common/strokes.js";
import { melting } from "./melting.js";
import { t } from "./phrases.js";

/** @typedef {{name: string, strokes: import("./melting.js").Strokes}} Stop */

const HOP_MS = 1600;
/** Of each hop's time, the share for which the drawing stands still, so that it can be seen. */
const STILL = 0.35;
const SQUARE = { x: 10, y: 10, size: 80 };

/**
 * `show(place)` takes a place from 0, the card, to the last stop, with fractions between.
 * @param {Stop[]} stops
 */
function player(stops) {
  const shapes = stops.map(({ strokes }) => fit(strokes, SQUARE));
  /** @type {ReturnType<typeof melting>[]} */
  const hops = [];
  const paths = [0, 1, 2].map(() => s("path", { class: "ink" }));
  const caption = h("small", {});
  const picture = s("svg", { class: "symbol", viewBox: "0 0 100 100", "aria-hidden": true }, paths);
  const last = stops.length - 1;
  let frame = 0;

  /** @param {number} place */
  function show(place) {
    const hop = Math.min(Math.floor(place), last - 1);
    const share = place - hop;
    const { kept, fading, appearing } = (hops[hop] ??= melting(shapes[hop], shapes[hop + 1]))(share);
    [kept, fading, appearing].forEach((lines, index) => {
      paths[index].setAttribute("d", lines.map(pathData).join(""));
      paths[index].setAttribute("opacity", [1, (1 - share) ** 2, share ** 2][index]);
    });
    caption.textContent = stops[Math.round(place)].name;
  }

  /** @param {(place: number) => void} [onPlace] */
  function play(onPlace) {
    stop();
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const began = performance.now();
    const step = () => {
      const time = Math.min((performance.now() - began) / HOP_MS, last);
      const moving = Math.max(0, ((time % 1) - STILL) / (1 - STILL));
      const place = Math.floor(time) + (1 - Math.cos(Math.PI * moving)) / 2;
      show(place);
      onPlace?.(place);
      if (time < last && picture.isConnected) frame = requestAnimationFrame(step);
    };
    frame = requestAnimationFrame(step);
  }

  const stop = () => cancelAnimationFrame(frame);
  show(0);
  return { parts: [picture, caption], show, play, stop, last };
}

/** @param {Stop[]} stops */
function openDrift(stops) {
  const { parts, show, play, stop, last } = player(stops);
  const oninput = () => {
    stop();
    show(slider.valueAsNumber);
  };
  const slider = h("input", { type: "range", min: 0, max: last, step: 0.05, "aria-label": t("drift"), oninput });
  slider.value = 0;
  const replay = () => play((place) => (slider.value = place));
  const controls = h("div", { class: "row" }, slider, h("button", { onclick: replay }, t("replay")));
  titled(t("drift"), h("div", { class: "drift large" }, parts), controls).classList.add("narrow");
  replay();
}

/**
 * A small picture that plays the drift, and opens a large one. Null when no drawing was seen.
 * @param {Stop["strokes"]} symbol The card's, or no strokes where that is not known.
 * @param {Stop[]} drawings
 */
export function driftButton(symbol, drawings) {
  const stops = [{ name: t("card"), strokes: symbol }, ...drawings].filter(({ strokes }) => strokes.flat().length);
  if (stops.length < 2) return null;
  const { parts, play } = player(stops);
  const marks = { class: "drift", "data-key": "drift", title: t("drift") };
  const label = h("span", { class: "unseen" }, t("drift"));
  return { element: h("button", { ...marks, onclick: () => openDrift(stops) }, label, parts), play };
}
