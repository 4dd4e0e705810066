// @ts-check
// A take's clip, a frame at a time or playing, with its path drawn over it.

import { fill, h, s } from "../common/dom.js";
import { pathData } from "../common/strokes.js";
import { showing } from "./recorded_files.js";
import { t } from "./phrases.js";
import { frameAt, inkOnPalm } from "./take_edits.js";

/** Into a frame, so that no rounding lands on the one before. Frames are at least a millisecond apart. */
const INTO_A_FRAME = 0.0005;

/**
 * `onFrame` hears of each frame that playing reaches.
 * @param {string} takePath
 * @param {any} take
 * @param {(index: number) => void} onFrame
 */
export function takeFilm(takePath, take, onFrame = () => {}) {
  const [width, height] = take.size;
  const video = /** @type {HTMLVideoElement} */ (
    showing(h("video", { muted: true, playsinline: true, "aria-label": t("theClip") }), `${takePath}/clip`)
  );
  const ink = s("g");
  const overlay = /** @type {SVGSVGElement} */ (s("svg", { viewBox: `0 0 ${width} ${height}` }, ink));
  /** @type {import("./take_edits.js").Frame[]} */
  let frames = take.frames ?? take.tracked;
  let index = 0;

  function draw() {
    const lines = inkOnPalm(frames, index, video.paused ? Infinity : index);
    fill(
      ink,
      lines.map((line) => s("path", { class: "track", d: pathData(line) })),
    );
  }

  function animate() {
    if (video.paused || !video.isConnected) return;
    index = frameAt(frames, video.currentTime);
    draw();
    onFrame(index);
    requestAnimationFrame(animate);
  }

  /** @param {number} wanted */
  function goTo(wanted) {
    index = Math.max(0, Math.min(wanted, frames.length - 1));
    video.pause();
    video.currentTime = frames[index].t + INTO_A_FRAME;
    draw();
    onFrame(index);
  }

  video.addEventListener("play", animate);
  video.addEventListener("ended", () => goTo(frames.length - 1));
  return {
    element: h("div", { class: "film take" }, video, overlay),
    overlay,
    goTo,
    /** @param {import("./take_edits.js").Frame[]} changed */
    setFrames(changed) {
      frames = changed;
      draw();
    },
    /** @param {number} from */
    playOrPause(from) {
      if (!video.paused) return goTo(index);
      video.currentTime = frames[from < frames.length - 1 ? from : 0].t;
      video.play().catch(() => {}); // It is refused when a step to another frame comes first.
    },
  };
}
