// @ts-check
// A take's corrections as the timeline holds them, and its path as it lies on the palm in one frame.

/**
 * @typedef {[number, number]} Pixel
 * @typedef {{t: number, touching: boolean, palm_px: Pixel[] | null, tip_px: Pixel | null}} Frame
 * @typedef {{frame: number, tip: Pixel | null}} Pin
 * @typedef {{pins: Pin[], touches: [number, number][]}} Corrections
 */

const WRIST = 0;
const KNUCKLES = [5, 9, 13, 17];
/** The palm's joints jitter more than the palm moves, so they are averaged over this long on each side. */
const PALM_SECONDS = 0.15;

/**
 * The first and last index of each run of true.
 * @param {boolean[]} flags
 */
export function spansOf(flags) {
  /** @type {[number, number][]} */
  const spans = [];
  flags.forEach((flag, index) => {
    if (flag && flags[index - 1]) spans[spans.length - 1][1] = index;
    else if (flag) spans.push([index, index]);
  });
  return spans;
}

/**
 * @param {Frame[]} tracked
 * @returns {Corrections}
 */
export function asTracked(tracked) {
  return { pins: [], touches: spansOf(tracked.map(({ touching }) => touching)) };
}

/**
 * @param {Corrections} corrections
 * @param {number} frame
 */
export function touchesAt({ touches }, frame) {
  return touches.some(([first, last]) => first <= frame && frame <= last);
}

/**
 * With the frames from `from` to `to`, in either order, touching or not.
 * @param {Corrections} corrections
 * @param {number} from
 * @param {number} to
 * @param {boolean} touching
 * @returns {Corrections}
 */
export function painted(corrections, from, to, touching) {
  const [first, last] = [Math.min(from, to), Math.max(from, to)];
  const length = Math.max(last, ...corrections.touches.flat()) + 1;
  const flags = Array.from({ length }, (_, at) => (first <= at && at <= last ? touching : touchesAt(corrections, at)));
  return { ...corrections, touches: spansOf(flags) };
}

/**
 * `tip` is null for no fingertip in view, and undefined to take the frame's pin away.
 * @param {Corrections} corrections
 * @param {number} frame
 * @param {Pixel | null | undefined} tip
 * @returns {Corrections}
 */
export function pinned(corrections, frame, tip) {
  const others = corrections.pins.filter((pin) => pin.frame !== frame);
  const pins = tip === undefined ? others : [...others, { frame, tip }];
  return { ...corrections, pins: pins.sort((a, b) => a.frame - b.frame) };
}

/**
 * The frame that shows at `time`.
 * @param {Frame[]} frames
 * @param {number} time
 */
export function frameAt(frames, time) {
  return Math.max(
    0,
    frames.findLastIndex(({ t }) => t <= time),
  );
}

/**
 * The touches up to frame `until`, moved with the palm to where it is in frame `shown`.
 * @param {Frame[]} frames
 * @param {number} shown
 * @param {number} until
 * @returns {Pixel[][]}
 */
export function inkOnPalm(frames, shown, until) {
  const there = poseAt(frames, frames[shown].t);
  /** @type {(frame: Frame) => Pixel} */
  const carried = (frame) => {
    const [here, [x, y]] = [poseAt(frames, frame.t), frame.tip_px ?? [0, 0]];
    if (!here || !there) return [x, y];
    const [dx, dy, squared] = [x - here.x, y - here.y, here.ux ** 2 + here.uy ** 2];
    const [along, across] = [(dx * here.ux + dy * here.uy) / squared, (dy * here.ux - dx * here.uy) / squared];
    return [there.x + along * there.ux - across * there.uy, there.y + along * there.uy + across * there.ux];
  };
  const inked = frames.map(({ touching, tip_px }, index) => touching && tip_px !== null && index <= until);
  return spansOf(inked).map(([first, last]) => frames.slice(first, last + 1).map(carried));
}

/**
 * The wrist, and the way from it to the middle of the knuckles.
 * @param {Frame[]} frames
 * @param {number} time
 */
function poseAt(frames, time) {
  const palms = frames.filter(({ t }) => Math.abs(t - time) <= PALM_SECONDS).flatMap(({ palm_px }) => (palm_px ? [palm_px] : []));
  if (!palms.length) return null;
  /** @param {number[]} joints */
  const middleOf = (joints) => {
    const points = palms.flatMap((palm) => joints.map((joint) => palm[joint]));
    return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  };
  const [[x, y], [kx, ky]] = [middleOf([WRIST]), middleOf(KNUCKLES)];
  return kx === x && ky === y ? null : { x, y, ux: kx - x, uy: ky - y };
}
