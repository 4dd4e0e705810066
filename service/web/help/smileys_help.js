// @ts-check
// «Смайлики» in five pictures, made of the game's own cards on a grid of 160 by 110.

import { s } from "../common/dom.js";
import { cardBack, cardPicture } from "../smileys/cards.js";

/** @type {(kind: string, ...colours: string[]) => SVGElement} */
const special = (kind, ...colours) => cardPicture({ kind, colours });
/** @type {(colour: string, number: number) => SVGElement} */
const numbered = (colour, number) => cardPicture({ kind: "number", colours: [colour], number });
/** @param {string} d */
const pen = (d) => s("path", { class: "pen", d });
/** @param {...unknown} parts */
const scene = (...parts) => s("svg", { viewBox: "0 0 160 110", "aria-hidden": true }, parts);

/**
 * A card's art with its middle at (x, y).
 * @type {(card: SVGElement, x: number, y: number, degrees?: number, scale?: number) => SVGElement}
 */
function lay(card, x, y, degrees = 0, scale = 0.42) {
  const transform = `translate(${x} ${y}) rotate(${degrees}) scale(${scale}) translate(-50 -70)`;
  return s("g", { class: "art", transform }, [...card.children]);
}

function match() {
  return scene(
    lay(numbered("red", 5), 80, 38),
    lay(numbered("red", 2), 29, 74, -8),
    lay(numbered("blue", 5), 131, 74, 8),
    pen("M28 38Q32 22 53 22M47 17L53 22 47 27M132 38Q128 22 107 22M113 17L107 22 113 27"),
  );
}

function take() {
  return scene(
    [0, 3, 6].map((step) => lay(cardBack(), 34 + step, 60 - step)),
    pen("M68 55H92M86 49L92 55 86 61"),
    lay(numbered("green", 8), 124, 55, 8),
  );
}

function specials() {
  const cards = [special("plus2", "red", "yellow"), special("reverse"), special("joker"), special("stop")];
  return scene(cards.map((card, place) => lay(card, 26 + 36 * place, place % 3 ? 50 : 58, 8 * place - 12, 0.39)));
}

function slap() {
  const rush = "M12 22L38 34M8 55H38M12 88L38 76M148 22L122 34M152 55H122M148 88L122 76";
  return scene(lay(special("funny"), 80, 55, -5, 0.66), pen(rush));
}

function last() {
  const bubble = "M88 14H142Q150 14 150 22V56Q150 64 142 64H108L86 82 94 64H88Q80 64 80 56V22Q80 14 88 14Z";
  return scene(
    lay(numbered("yellow", 1), 42, 58, -8, 0.56),
    s("path", { class: "die-face", d: bubble }),
    s("text", { class: "shout", x: 115, y: 51 }, "1!"),
  );
}

/** @type {import("./panel.js").Help} */
export const SMILEYS_HELP = {
  game: "smileys",
  steps: { match, take, specials, slap, last },
  rules: ["aim", "turn", "plus2", "reverse", "joker", "stop", "funny", "last"],
};
