// @ts-check
// Keeping the screen on. A wake lock needs HTTPS, and Safari grants one only after a tap. Phones come over plain HTTP,
// so there a clip plays instead: two seconds of black with a silent sound track, which counts as watching a video.

import { h } from "./dom.js";
import { t } from "./phrases.js";

const REWIND_AFTER_SECONDS = 1;

/** @type {WakeLockSentinel | undefined} */
let lock;
/** @type {HTMLVideoElement | undefined} */
let clip;
/** @type {HTMLElement | undefined} */
let hint;

/** Keep the screen on from now on. While the browser waits for a tap, a line at the foot of the page asks for one. */
export function keepAwake() {
  hint ??= document.body.appendChild(h("p", { class: "awake-hint muted", hidden: true }, t("tapToStayAwake")));
  document.addEventListener("visibilitychange", hold);
  for (const tap of ["pointerup", "click"]) addEventListener(tap, hold, { capture: true });
  hold();
}

async function hold() {
  if (document.hidden || (lock && !lock.released) || (clip && !clip.paused)) return;
  const refused = await ask().then(
    () => false,
    () => true,
  );
  // A browser that is saving its battery refuses after a tap as well, and there is nothing more to try.
  if (hint) hint.hidden = !refused || Boolean(navigator.userActivation?.hasBeenActive);
}

async function ask() {
  if (navigator.wakeLock) lock = await navigator.wakeLock.request("screen");
  else await (clip ??= makeClip()).play();
}

/** Safari lets the screen lock under a video that loops or is muted, so this one is rewound before it ends. */
function makeClip() {
  const sources = ["mp4", "webm"].map((kind) => h("source", { src: `/static/common/awake.${kind}` }));
  const ontimeupdate = () => video.currentTime > REWIND_AFTER_SECONDS && (video.currentTime = 0);
  /** @type {HTMLVideoElement} */
  const video = h("video", { class: "unseen awake", playsinline: true, "aria-hidden": true, ontimeupdate }, sources);
  return document.body.appendChild(video);
}
