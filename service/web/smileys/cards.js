// Whole cards, on a 100 x 140 grid.

import { h, s } from "../common/dom.js";
import { COLOURS, EYE, MOUTH, at, disc, eyes, face, pip, shape } from "./faces.js";
import { t } from "./phrases.js";

const HAND =
  "M-25 8V-26a6 6 0 0 1 12 0V-12-36a6 6 0 0 1 12 0V-14-39a6 6 0 0 1 12 0V-12-32a6 6 0 0 1 12 0V4L31-7a6 6 0 0 1 11 6" +
  "L25 28Q17 40 0 40-25 40-25 8Z";
const TURNING_ARROW = "M-39-12A41 41 0 0 1 30-28M19-28L31-27 31-39";
const CAP = "M-27-14Q-28-32-40-30-26-46-12-28-10-42 0-47 10-42 12-28 26-46 40-30 28-32 27-14Q0-24-27-14Z";

const text = (kind, x, y, words) => s("text", { class: kind, x, y }, words);
const ground = () => s("rect", { class: "ground", x: 5, y: 5, width: 90, height: 130, rx: 7 });
const caption = (words) => text("caption", 50, 129, words);
const smallHead = (...parts) => at("scale(.8)", disc("head", 0, 0, 35), parts);

const ART = {
  number: ({ colours: [colour], number }) =>
    s(
      "g",
      { class: colour },
      ground(),
      text("index", 19, 30, number),
      at("translate(81 21) scale(.22)", pip(colour)),
      at("translate(50 76) scale(.92)", face(colour, number)),
      caption(t(colour)),
    ),
  plus2: ({ colours: [one, other] }) => [
    s("g", { class: one }, ground()),
    s("g", { class: other }, shape("ground", "M95 35V128Q95 135 88 135H12Q5 135 5 128V105Z")),
    at("translate(30 33) scale(.52)", face(one, 2)),
    at("translate(70 108) scale(.52)", face(other, 2)),
    text("index huge", 50, 84, "+2"),
  ],
  reverse: () =>
    special("reverse", smallHead(at("rotate(180)", eyes(EYE.dot), MOUTH.smile())), [
      shape("arrow", TURNING_ARROW),
      at("rotate(180)", shape("arrow", TURNING_ARROW)),
    ]),
  joker: () =>
    special(
      "joker",
      at("translate(0 -1)", smallHead(eyes(EYE.happy, EYE.dot), MOUTH.grin())),
      at(
        "translate(0 -2)",
        shape("rosy", CAP),
        disc("white", -39, -29, 4),
        disc("white", 0, -48, 4),
        disc("white", 39, -29, 4),
      ),
      COLOURS.map((colour, index) => at(`translate(${20 * index - 30} 39) scale(.2)`, pip(colour))),
    ),
  stop: () =>
    special("stop", shape("head", "M-16-38H16L38-16V16L16 38H-16L-38 16V-16Z"), [
      at("translate(0 -7)", eyes(EYE.level)),
      shape("rosy", "M-24 8H24V21H-24Z"),
    ]),
  funny: () =>
    special("funny", shape("arrow", "M-30-39l-4-5M-33-25l-6-2M31-39l4-5"), [
      at("translate(-3 0)", shape("head", HAND), at("translate(0 11) scale(.75)", eyes(EYE.squeezed), MOUTH.tongue())),
    ]),
};

function special(kind, ...picture) {
  return s("g", { class: "special" }, ground(), at("translate(50 65)", picture), caption(t(kind)));
}

function blank(attributes, ...art) {
  const edge = s("rect", { class: "edge", x: 0.5, y: 0.5, width: 99, height: 139, rx: 11 });
  return s("svg", { class: "card art", viewBox: "0 0 100 140", ...attributes }, edge, art);
}

export function cardName({ kind, colours, number }) {
  if (kind === "number") return `${t(colours[0])} ${number}`;
  return kind === "plus2" ? `+2, ${colours.map((colour) => t(colour)).join(", ")}` : t(kind);
}

export function cardPicture(card, label = cardName(card)) {
  return blank({ role: "img", "aria-label": label }, ART[card.kind](card));
}

export function cardBack() {
  const pips = COLOURS.map((colour, index) =>
    at(`rotate(${90 * index}) translate(0 -25) rotate(${-90 * index}) scale(.36)`, pip(colour)),
  );
  return blank({ "aria-hidden": true }, s("g", { class: "special" }, ground(), at("translate(50 70)", pips)));
}

/** A colour by its shape and its name. */
export function suit(colour) {
  return h(
    "span",
    { class: "suit" },
    s("svg", { class: "art", viewBox: "-50 -50 100 100", "aria-hidden": true }, pip(colour)),
    t(colour),
  );
}
