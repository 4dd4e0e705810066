// Our 32 faces. Each mood has its own head and its own pip, so a suit can be told without its colour.
// A face is drawn round (0, 0) with a radius of about 36.

import { s } from "../common/dom.js";

const line = (d) => s("path", { class: "line", d });
export const shape = (paint, d) => s("path", { class: paint, d });
export const disc = (paint, cx, cy, r) => s("circle", { class: paint, cx, cy, r });
export const at = (transform, ...parts) => s("g", { transform }, parts);

/** Two eyes, each drawn as the right one: x runs outwards from its middle. */
export const eyes = (left, right = left) => [
  at("translate(-13 -4) scale(-1 1)", left()),
  at("translate(13 -4)", right()),
];

export const EYE = {
  dot: () => disc("dark", 0, 0, 3.6),
  happy: () => line("M-6 2Q0-7 6 2"),
  shut: () => line("M-6 0Q0 5 6 0"),
  squeezed: () => line("M6-5L-5 0 6 4"),
  wide: () => [disc("white", 0, 0, 7.5), disc("dark", 0, 0, 2.6)],
  huge: () => [disc("white", 0, -1, 10.5), disc("dark", 0, -1, 1.8)],
  brimming: () => [disc("dark", 0, 1, 6.5), disc("glint", 2, -1.5, 2.3), disc("glint", -2.5, 3.5, 1.1)],
  heart: () => shape("rosy", "M0 8C-14-2-6-12 0-4 6-12 14-2 0 8Z"),
  star: () => shape("white", "M0-10L3-3 10-3 4.5 2 6.5 9 0 5-6.5 9-4.5 2-10-3-3-3Z"),
  shades: () => shape("dark", "M-14-6H13V-2Q11 8 1 8T-10-2H-14Z"),
  spectacles: () => [disc("white", 0, 0, 9), disc("dark", 0, 0, 2.6), line("M-9-1H-13M9-1L17-4")],
  spiral: () => shape("fine", "M0 0a2 2 0 0 1 4 0a4 4 0 0 1-8 0a6 6 0 0 1 12 0a8 8 0 0 1-8 8"),
  glare: () => [shape("white", "M-7 1L8-5Q9 7 0 7-6 7-7 1Z"), disc("dark", 0, 2, 2.4)],
  level: () => [line("M-7-2H7"), shape("dark", "M-3.5-2a3.5 4.5 0 0 0 7 0Z")],
};

const BROW = {
  sad: () => line("M-6-12Q0-7 7-7"),
  angry: () => shape("bold", "M-8-4L8-12"),
  raised: () => line("M-6-13Q0-18 7-12"),
};

const browed = (brow, eye) => () => [eye(), brow()];

export const MOUTH = {
  smile: () => line("M-14 11Q0 26 14 11"),
  smirk: () => line("M-9 17Q6 22 15 10"),
  laugh: () => [shape("dark", "M-17 8H17Q15 27 0 27T-17 8Z"), shape("rosy", "M-8 24Q0 15 8 24Q0 29-8 24Z")],
  grin: () => [shape("white", "M-19 8H19Q16 25 0 25T-19 8Z"), shape("fine", "M-7 8V24M7 8V24M-16 16H16")],
  tongue: () => [shape("rosy", "M-4 17V23A7 7 0 0 0 10 23V15Z"), line("M-15 11Q0 24 15 11")],
  frown: () => line("M-11 21Q0 10 11 21"),
  pout: () => line("M-6 19Q0 13 6 19M-3 24H3"),
  wobble: () => line("M-14 19q3.5-6 7 0t7 0 7 0 7 0"),
  wail: () => shape("dark", "M-12 26Q-12 9 0 9T12 26Q0 22-12 26Z"),
  flat: () => line("M-11 17H11"),
  slant: () => line("M-10 21L11 15"),
  teeth: () => [shape("white", "M-17 11H17V24H-17Z"), shape("fine", "M-8 11V24M0 11V24M8 11V24M-17 17.5H17")],
  zigzag: () => line("M-15 20l5-6 5 6 5-6 5 6 5-6 5 6"),
  roar: () => [shape("dark", "M-16 27L-12 9H12L16 27Z"), shape("glint", "M-10 11H10V15H-10Z")],
  fangs: () => [shape("white", "M-13 19l3-10 5 8ZM13 19l-3-10-5 8Z"), line("M-17 21Q0 14 17 21")],
  oh: () => disc("dark", 0, 17, 4.5),
  gasp: () => shape("dark", "M0 9a7 9.5 0 0 0 0 19 7 9.5 0 0 0 0-19Z"),
  agape: () => [shape("dark", "M-11 14Q0 5 11 14V22Q0 33-11 22Z"), shape("rosy", "M-6 25Q0 18 6 25Q0 29-6 25Z")],
};

const drop = (x, y) => at(`translate(${x} ${y})`, shape("white", "M0-7Q5 0 5 3A5 5 0 0 1-5 3Q-5 0 0-7Z"));
const mirrored = (part) => [part(), at("scale(-1 1)", part())];

const EXTRA = {
  blush: () => mirrored(() => disc("cheek", 24, 8, 5)),
  tear: () => drop(20, 11),
  tears: () => mirrored(() => drop(27, 5)),
  streams: () => mirrored(() => shape("white", "M15 0H22V27H15Z")),
  sweat: () => drop(30, -19),
  plaster: () => at("translate(2 -23) rotate(-20)", shape("white", "M-10-4H10V4H-10Z"), shape("fine", "M-3-4V4M3-4V4")),
  cloud: () => shape("white", "M14-28a6 6 0 0 1 1-12 8 8 0 0 1 15-1 6.5 6.5 0 0 1 1 13Z"),
  horns: () => mirrored(() => shape("white", "M13-31Q24-36 25-45 34-36 27-27Z")),
  vein: () => shape("fine", "M15-27q4 2 3-3M24-29q-1 5 4 3M27-21q-5-1-3 4M18-17q1-5-4-4"),
  steam: () => mirrored(() => shape("white", "M33 2l4-9a4 4 0 1 1 6 6 4 4 0 1 1-1 8Z")),
  flame: () => shape("white", "M-13-30Q-15-38-8-43-7-37-3-38-4-45 3-49 3-41 8-39 11-40 11-43 17-36 13-30Z"),
  hands: () => mirrored(() => shape("head", "M17 33Q14 17 25 9 35 6 33 19 31 31 17 33Z")),
  monocle: () => shape("fine", "M13-15a11 11 0 1 0 .1 0M23 1Q28 14 22 27"),
  exclaim: () => [shape("bold", "M35-44L32-33"), disc("dark", 30.5, -27, 2.4)],
};

const sad = (eye) => eyes(browed(BROW.sad, eye));
const angry = (eye) => eyes(browed(BROW.angry, eye));
const amazed = (eye) => eyes(browed(BROW.raised, eye));

const MOODS = {
  yellow: {
    head: "M0-35a35 35 0 1 0 .01 0Z",
    faces: [
      () => [eyes(EYE.dot), MOUTH.smile()],
      () => [EXTRA.blush(), eyes(EYE.happy), MOUTH.smile()],
      () => [eyes(EYE.dot, EYE.happy), MOUTH.tongue()],
      () => [eyes(EYE.happy), MOUTH.grin()],
      () => [eyes(EYE.shades), MOUTH.smirk()],
      () => [eyes(EYE.heart), MOUTH.laugh()],
      () => [eyes(EYE.star), MOUTH.grin()],
      () => [eyes(EYE.squeezed), MOUTH.laugh(), EXTRA.tears()],
    ],
  },
  blue: {
    head: "M0-45Q8-31 22-21A33 32 0 1 1-22-21Q-8-31 0-45Z",
    faces: [
      () => [eyes(EYE.dot), MOUTH.frown()],
      () => [sad(EYE.shut), MOUTH.flat()],
      () => [sad(EYE.dot), MOUTH.frown(), EXTRA.tear()],
      () => [sad(EYE.brimming), MOUTH.pout()],
      () => [eyes(EYE.level), MOUTH.slant(), EXTRA.cloud()],
      () => [eyes(EYE.dot, EYE.shut), MOUTH.wobble(), EXTRA.plaster()],
      () => [eyes(EYE.squeezed), MOUTH.wobble(), EXTRA.tears()],
      () => [EXTRA.streams(), sad(EYE.shut), MOUTH.wail()],
    ],
  },
  red: {
    head: "M-24-31H24Q33-31 33-22V24Q33 33 24 33H-24Q-33 33-33 24V-22Q-33-31-24-31Z",
    faces: [
      () => [eyes(EYE.level), MOUTH.flat()],
      () => [angry(EYE.dot), MOUTH.frown()],
      () => [eyes(browed(BROW.angry, EYE.dot), browed(BROW.raised, EYE.level)), MOUTH.slant()],
      () => [angry(EYE.dot), MOUTH.zigzag(), EXTRA.vein()],
      () => [angry(EYE.glare), MOUTH.teeth()],
      () => [angry(EYE.shut), MOUTH.pout(), EXTRA.steam()],
      () => [EXTRA.horns(), angry(EYE.glare), MOUTH.fangs()],
      () => [EXTRA.flame(), eyes(EYE.squeezed), MOUTH.roar()],
    ],
  },
  green: {
    head: burst(8, 44, 31),
    faces: [
      () => [eyes(EYE.dot), MOUTH.oh()],
      () => [amazed(EYE.dot), MOUTH.gasp()],
      () => [EXTRA.blush(), amazed(EYE.wide), MOUTH.flat()],
      () => [eyes(EYE.dot, browed(BROW.raised, EYE.wide)), MOUTH.oh(), EXTRA.monocle()],
      () => [amazed(EYE.spectacles), MOUTH.gasp(), EXTRA.sweat()],
      () => [eyes(EYE.spiral), MOUTH.agape()],
      () => [eyes(EYE.huge), MOUTH.oh(), EXTRA.exclaim()],
      () => [amazed(EYE.wide), MOUTH.gasp(), EXTRA.hands()],
    ],
  },
};

export const COLOURS = ["red", "green", "blue", "yellow"];

/** A star's outline, with its first point straight up. */
function burst(points, outer, inner) {
  const corners = Array.from({ length: 2 * points }, (_, index) => {
    const [radius, angle] = [index % 2 ? inner : outer, (Math.PI * index) / points];
    return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
  });
  return `M${corners.join("L")}Z`;
}

export function face(colour, number) {
  const mood = MOODS[colour];
  return s("g", { class: colour }, shape("head", mood.head), mood.faces[number - 1]());
}

/** The head with no face, which stands for the suit. */
export function pip(colour) {
  return s("g", { class: colour }, shape("head pip", MOODS[colour].head));
}
