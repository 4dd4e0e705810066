// A gesture, large: its path with the trimmed ends faded, and the clip that it was cut from.

import { request } from "../common/api.js";
import { fill, h, s } from "../common/dom.js";
import { fit, pathData, replay } from "../common/strokes.js";
import { t } from "./phrases.js";
import { showing } from "./recorded_files.js";
import { attempt } from "./work.js";

/** The points from `start` up to `stop`, counted through all the strokes. */
function cut(strokes, [start, stop]) {
  let passed = 0;
  const pieces = strokes.map((stroke) => {
    const piece = stroke.slice(Math.max(0, start - passed), Math.max(0, stop - passed));
    passed += stroke.length;
    return piece;
  });
  return pieces.filter((piece) => piece.length);
}

/** `{element, setTrim(trim), play()}`. */
export function stage(gesture) {
  const drawn = gesture.untrimmed ?? gesture.strokes;
  const placed = fit(drawn, { x: 10, y: 10, size: 80 });
  const path = s("svg", { class: "path", viewBox: "0 0 100 100", role: "img", "aria-label": t("thePath") });
  const film = gesture.clip && clipWithTrack(gesture);

  function setTrim(trim) {
    const kept = cut(placed, trim);
    const [x, y] = kept[0][0];
    fill(
      path,
      placed.map((stroke) => s("path", { class: "cut", d: pathData(stroke) })),
      kept.map((stroke) => s("path", { class: "ink", d: pathData(stroke) })),
      s("circle", { class: "start", cx: x, cy: y, r: 2.2 }),
    );
    film?.setStrokes(cut(drawn, trim));
  }

  function play() {
    replay(path, { duration: 900 });
    film?.play();
  }

  return { element: h("div", { class: ["stage", film && "with-clip"] }, film?.element, path), setTrim, play };
}

/** The fingertip's track is drawn over the video as it plays, wherever the finger touched. */
function clipWithTrack({ id, clip }) {
  const video = h("video", { muted: true, playsinline: true, "aria-label": t("theClip") });
  showing(video, `/v1/gestures/${id}/clip`);
  const overlay = s("svg", { viewBox: `0 0 ${clip.width} ${clip.height}`, "aria-hidden": true });
  let track = [];
  let strokes = [];

  function draw() {
    const now = video.paused ? Infinity : clip.start + video.currentTime;
    const during = (stroke) =>
      track.filter((frame) => frame.t >= stroke[0][2] && frame.t <= Math.min(now, stroke.at(-1)[2]));
    const lines = strokes.map(during).filter((frames) => frames.length);
    fill(
      overlay,
      lines.map((frames) => s("path", { class: "track", d: pathData(frames.map(({ tip }) => tip)) })),
    );
  }

  function animate() {
    draw();
    if (!video.paused && video.isConnected) requestAnimationFrame(animate);
  }

  video.addEventListener("play", animate);
  attempt(async () => {
    track = ((await request("GET", `/v1/gestures/${id}`)).landmarks ?? []).filter(({ tip }) => tip);
    draw();
  });
  return {
    element: h("div", { class: "film" }, video, overlay),
    setStrokes(kept) {
      strokes = kept;
      draw();
    },
    play() {
      video.currentTime = 0;
      video.play().catch(() => {}); // It is refused when the next gesture takes its place.
    },
  };
}
