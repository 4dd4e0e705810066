// @ts-check
// One drawing melting into another. Each becomes a ring of as many points, and the rings are turned until they agree.

/**
 * @typedef {number[]} Point
 * @typedef {Point[][]} Strokes
 * @typedef {{at: Point, inked: boolean}} Bead `inked`: a line runs from here to the next bead of the ring.
 */

const BEADS = 160;

/** @type {(a: Point, b: Point) => number} */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Point, b: Point, share: number) => Point} */
const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);
/** @type {(stroke: Point[]) => number[]} */
const stepsOf = (stroke) => stroke.slice(1).map((point, index) => apart(stroke[index], point));

/**
 * @param {Point[]} stroke
 * @param {number} count
 * @returns {Bead[]}
 */
function evenly(stroke, count) {
  const steps = stepsOf(stroke);
  const length = sum(steps);
  let [index, passed] = [0, 0];
  return Array.from({ length: count }, (_, bead) => {
    const wanted = (length * bead) / (count - 1);
    while (index < steps.length - 1 && passed + steps[index] < wanted) passed += steps[index++];
    const at = between(
      stroke[index],
      stroke[index + 1] ?? stroke[index],
      steps[index] ? (wanted - passed) / steps[index] : 0,
    );
    return { at, inked: bead < count - 1 };
  });
}

/**
 * Each stroke gets two beads, so that a dot is kept, and the rest are shared out by length.
 * @param {Strokes} strokes
 * @param {number} count
 */
function ringOf(strokes, count) {
  const lengths = strokes.map((stroke) => sum(stepsOf(stroke)) + 1e-9);
  const spare = count - 2 * strokes.length;
  /** @param {number} end */
  const upTo = (end) => Math.round((spare * sum(lengths.slice(0, end))) / sum(lengths));
  return strokes.flatMap((stroke, index) => evenly(stroke, 2 + upTo(index + 1) - upTo(index)));
}

/**
 * People begin a shape anywhere and go either way round, and neither is a change in the shape.
 * @param {Bead[]} ring
 * @param {Bead[]} target
 */
function turnedTo(ring, target) {
  const backwards = ring.map(({ at }, index) => ({ at, inked: Boolean(ring.at(index - 1)?.inked) })).reverse();
  const turns = [ring, backwards].flatMap((way) => way.map((_, by) => [...way.slice(by), ...way.slice(0, by)]));
  const costs = turns.map((turn) => sum(turn.map(({ at }, index) => apart(at, target[index].at) ** 2)));
  return turns[costs.indexOf(Math.min(...costs))];
}

/**
 * Gives the picture at each share of the way, from 0 to 1, as lines of two points: those that both drawings have,
 * those that are fading and those that are appearing.
 * @param {Strokes} from
 * @param {Strokes} to
 * @returns {(share: number) => {kept: Strokes, fading: Strokes, appearing: Strokes}}
 */
export function melting(from, to) {
  const count = Math.max(BEADS, 2 * from.length, 2 * to.length);
  const start = ringOf(from, count);
  const end = turnedTo(ringOf(to, count), start);
  return (share) => {
    const points = start.map(({ at }, index) => between(at, end[index].at, share));
    /** @type {(before: boolean, after: boolean) => Strokes} */
    const lines = (before, after) =>
      points.flatMap((point, index) =>
        start[index].inked === before && end[index].inked === after ? [[point, points[(index + 1) % count]]] : [],
      );
    return { kept: lines(true, true), fading: lines(true, false), appearing: lines(false, true) };
  };
}
