// @ts-check
// «Всё на ладони» in five pictures, each on a grid of 160 by 110.

import { s } from "../common/dom.js";
import { PALM_OUTLINE } from "../common/strokes.js";

/** A fist with its index finger out. The fingertip is at (0, 0), and the arm comes from the right. */
const POINTING =
  "M5-5H40C46-14 58-16 68-11L78-6H120V20H80C72 30 60 33 46 33C38 33 38 24 44 24C33 24 33 15 41 15" +
  "C31 15 31 5 39 5H5C-2 5-2-5 5-5Z";
const THREE_FINGERS =
  "M66 238C64 220 44 204 44 170V102L38 38C37 20 62 18 65 35L73 88Q76 92 78 87L80 17C81-1 107-1 108 17L111 86" +
  "Q114 91 116 87L125 28C128 11 152 14 151 32L146 100C158 90 176 98 174 116L171 170C169 196 156 214 153 238Z";
const STAR = "M0-20L5-6 20-6 8 3 12 18 0 9-12 18-8 3-20-6-5-6Z";
const SYMBOLS = [
  "M-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0",
  "M-7-7H7V7H-7Z",
  "M0-8L8 7H-8Z",
  "M-7-7H7L-7 7H7",
  "M-7-7L7 7M7-7L-7 7",
];

/** @type {(paint: string, d: string) => SVGElement} */
const path = (paint, d) => s("path", { class: paint, d });
/** @type {(transform: string, ...parts: unknown[]) => SVGElement} */
const at = (transform, ...parts) => s("g", { transform }, parts);
/** @type {(paint: string, x: number, y: number, width: number, height: number) => SVGElement} */
const box = (paint, x, y, width, height) => s("rect", { class: paint, x, y, width, height, rx: 4 });
/** @type {(paint: string, cx: number, cy: number, r: number) => SVGElement} */
const disc = (paint, cx, cy, r) => s("circle", { class: paint, cx, cy, r });
/** @param {...unknown} parts */
const scene = (...parts) => s("svg", { viewBox: "0 0 160 110", "aria-hidden": true }, parts);

/** From the side: a laptop's camera, what it sees, and a palm turned to it with the drawing hand beside it. */
function camera() {
  return scene(
    path("beam", "M19 35L160-4V96Z"),
    path("furniture", "M0 100H160V110H0Z"),
    path("device", "M10 30L20 28 27 93H66V99H19Z"),
    disc("lens", 19, 35, 4),
    path("dashed", "M30 38L92 48"),
    at("translate(122 52) rotate(-10) scale(.24 .33) translate(-100 -125)", path("limb", PALM_OUTLINE)),
    at("translate(124 63) rotate(24) scale(.5)", path("limb", POINTING)),
  );
}

function look() {
  const slot = (/** @type {string} */ symbol, /** @type {number} */ place) =>
    at(
      `translate(${24 + 28 * place} 32)`,
      box(place === 2 ? "picked" : "sheet", -12, -17, 24, 34),
      path("pen", symbol),
    );
  const pips = [-7, 0, 7].map((step) => disc("dot", step, -step, 2.6));
  const shutEyes = [disc("limb", 0, 0, 17), path("pen", "M-11-3q4 5 8 0M3-3q4 5 8 0M-4 8q4 3 8 0")];
  return scene(
    box("backing", 8, 11, 144, 42),
    SYMBOLS.map(slot),
    at("translate(80 84) rotate(-8)", box("die-face", -14, -14, 28, 28), pips),
    path("pen", "M80 66V57M76 61L80 57 84 61"),
    at("translate(28 84)", shutEyes),
    at("translate(132 84)", shutEyes),
  );
}

/** @param {string} ink */
function palm(ink) {
  return [at("translate(8 4) scale(.45)", path("limb", PALM_OUTLINE)), path("trace", ink)];
}

function draw() {
  return scene(palm("M57 58L42 86H73L66 74"), at("translate(66 74) rotate(8) scale(.85)", path("limb", POINTING)));
}

function leave() {
  return scene(
    palm("M57 58L42 86H73Z"),
    path("pen", "M80 82Q104 82 114 58M106 62L114 57 117 66"),
    at("translate(112 42) rotate(-24) scale(.75)", path("limb", POINTING)),
    at("translate(139 88)", disc("approved", 0, 0, 13), path("tick-mark", "M-6 0L-2 5 6-5")),
  );
}

function answer() {
  return scene(
    at(
      "translate(2 4) scale(.45)",
      path("limb", THREE_FINGERS),
      path("limb", "M46 168C56 140 92 128 124 128C142 128 142 152 124 154L96 160C92 176 84 184 76 188"),
    ),
    at("translate(118 34)", box("picked", -15, -21, 30, 42), at("scale(1.2)", path("pen", SYMBOLS[2]))),
    at("translate(118 83)", path("star", STAR)),
  );
}

/** @type {import("./panel.js").Help} */
export const PALM_HELP = {
  game: "ladon",
  steps: { camera, look, draw, leave, answer },
  rules: ["team", "secret", "chain", "again", "stars", "fouls", "referee"],
};
