// @ts-check
// The symbols that a drawing is ranked among. A reload keeps them.

import { recall, remember } from "../common/storage.js";

/**
 * @typedef {import("./snippets.js").Strokes} Strokes
 * @typedef {{name: string, strokes: Strokes, own?: boolean}} Drawn `own` is for one that no deck holds.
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

const SWIPES = {
  right: swipe(100, 0),
  left: swipe(-100, 0),
  up: swipe(0, -100),
  down: swipe(0, 100),
  clockwise: ring(1),
  anticlockwise: ring(-1),
};

/** @type {Record<string, (deck: Drawn[]) => Choice>} */
export const SETS = {
  shapes: (deck) => ({
    symbols: SHAPES.flatMap((shape) => deck.filter(({ name }) => name === `ladon/${shape}`)),
    directed: false,
  }),
  swipes: () => ({
    symbols: Object.entries(SWIPES).map(([name, strokes]) => ({ name, strokes, own: true })),
    directed: true,
  }),
  deck: (deck) => ({ symbols: deck.slice(0, MOST_SYMBOLS), directed: false }),
  none: () => ({ symbols: [], directed: false }),
};

/**
 * As a request takes them: a deck's symbol by its name alone.
 * @param {Drawn[]} symbols
 */
export function forRequest(symbols) {
  return symbols.map(({ name, strokes, own }) => (own ? { name, strokes } : name));
}

/** @param {Choice} choice */
export function keep({ symbols, directed }) {
  remember(KEY, { symbols: forRequest(symbols), directed });
}

/**
 * What was kept, less any symbol that has left the deck since.
 * @param {Drawn[]} deck
 * @returns {Choice}
 */
export function kept(deck) {
  /** @type {any} */
  const stored = recall(KEY);
  if (!Array.isArray(stored?.symbols)) return SETS.shapes(deck);
  /** @type {(symbol: string | Drawn) => Drawn[]} */
  const drawn = (symbol) =>
    typeof symbol === "string" ? deck.filter(({ name }) => name === symbol) : [{ ...symbol, own: true }];
  return { symbols: stored.symbols.flatMap(drawn), directed: Boolean(stored.directed) };
}
