// @ts-check
// The symbols that a drawing is ranked among. A reload keeps them.

import { recall, remember } from "../common/storage.js";

/**
 * @typedef {import("./snippets.js").Strokes} Strokes
 * @typedef {{name: string, strokes: Strokes, own?: boolean, directed?: boolean, reject?: boolean}} Drawn
 *   `own` is for one that was drawn here.
 * @typedef {{symbols: Drawn[], directed: boolean}} Choice
 */

export const MOST_SYMBOLS = 500;

const KEY = "playground.choice";
const SHAPES = ["circle", "triangle", "square", "star", "heart", "plus", "zigzag", "spiral"];

/** @param {number} way */
function ring(way) {
  const angles = Array.from({ length: 17 }, (_, step) => (way * step * Math.PI) / 8);
  return [angles.map((angle) => [Math.round(50 + 50 * Math.sin(angle)), Math.round(50 - 50 * Math.cos(angle))])];
}

/** @type {(x: number, y: number) => Strokes} */
const swipe = (x, y) => [[[0, 0], [x, y]]];

/** @type {Drawn[]} */
const SWIPES = Object.entries({
  "swipe/left": swipe(-100, 0),
  "swipe/right": swipe(100, 0),
  "swipe/up": swipe(0, -100),
  "swipe/down": swipe(0, 100),
  "turn/clockwise": ring(1),
  "turn/anticlockwise": ring(-1),
}).map(([name, strokes]) => ({ name, strokes, directed: true }));

/** A digit is written in many ways, so it is shown as type. */
const DIGITS = Array.from({ length: 10 }, (_, digit) => ({ name: `digit/${digit}`, strokes: [] }));

/** @type {Record<string, (deck: Drawn[]) => Drawn[]>} */
export const SETS = {
  shapes: (deck) => SHAPES.flatMap((shape) => deck.filter(({ name }) => name === `ladon/${shape}`)),
  swipes: () => SWIPES,
  digits: () => DIGITS,
  deck: (deck) => deck,
  none: () => [],
};

/**
 * Every symbol that the service knows by name. A deck's comes before a built-in namesake, as it does there.
 * @param {Drawn[]} deck
 */
export function withBuiltIn(deck) {
  return [...[...SWIPES, ...DIGITS].filter(({ name }) => !deck.some((other) => other.name === name)), ...deck];
}

/**
 * As a request takes them: a known symbol by its name alone.
 * @param {Drawn[]} symbols
 */
export function forRequest(symbols) {
  return symbols.map(({ own, ...symbol }) => (own ? symbol : symbol.name));
}

/**
 * As a list that says everything itself, for a file or for the client.
 * @param {Choice} choice
 */
export function asList({ symbols, directed }) {
  const list = forRequest(symbols);
  return directed ? list.map((symbol) => ({ ...(typeof symbol === "string" ? { name: symbol } : symbol), directed })) : list;
}

/** @param {Choice} choice */
export function keep({ symbols, directed }) {
  remember(KEY, { symbols: forRequest(symbols), directed });
}

/**
 * What was kept, less any symbol that has left the deck since.
 * @param {Drawn[]} known
 * @returns {Choice}
 */
export function kept(known) {
  /** @type {any} */
  const stored = recall(KEY);
  if (!Array.isArray(stored?.symbols)) return { symbols: SETS.shapes(known), directed: false };
  /** @type {(symbol: string | Drawn) => Drawn[]} */
  const drawn = (symbol) =>
    typeof symbol === "string" ? known.filter(({ name }) => name === symbol) : [{ ...symbol, own: true }];
  return { symbols: stored.symbols.flatMap(drawn), directed: Boolean(stored.directed) };
}
