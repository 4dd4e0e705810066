// @ts-check
// One press does one thing: the second half of a double press is dropped, and so is a press that was aimed at
// whatever was there a moment ago.

/** Long enough for a double press, and too short for anyone to read a new screen and mean it. */
export const SETTLE_MS = 600;
const DOUBLE_TAP = { ms: 350, pixels: 30 };

/** @type {WeakMap<HTMLElement, number>} */
const timers = new WeakMap();

/**
 * For a moment the element is marked `data-settling`, and the buttons in it take no press.
 * @param {HTMLElement} element
 */
export function settle(element, ms = SETTLE_MS) {
  clearTimeout(timers.get(element));
  element.dataset.settling = "";
  timers.set(
    element,
    setTimeout(() => delete element.dataset.settling, ms),
  );
}

/** @typedef {Pick<MouseEvent, "timeStamp" | "clientX" | "clientY" | "detail">} Click */

/**
 * Browsers count a mouse's clicks in `detail`, but not all of them count a finger's.
 * @param {Click} click
 * @param {Click | null} lastTap The click before, if a finger made it.
 */
export function isRepeat(click, lastTap) {
  if (click.detail > 1) return true;
  if (!click.detail || !lastTap || click.timeStamp - lastTap.timeStamp > DOUBLE_TAP.ms) return false;
  return Math.hypot(click.clientX - lastTap.clientX, click.clientY - lastTap.clientY) <= DOUBLE_TAP.pixels;
}

/** From now on a double click or tap presses once. A button marked `data-repeats` is meant to be pressed in a run. */
export function dropDoublePresses() {
  /** @type {Click | null} */
  let lastTap = null;
  let byFinger = false;
  addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"), { capture: true });
  addEventListener(
    "click",
    (event) => {
      const button = event.target instanceof Element && event.target.closest("button:not([data-repeats]), a");
      if (button && event.isTrusted && (isRepeat(event, lastTap) || button.closest("[data-settling]"))) {
        event.preventDefault();
        event.stopPropagation();
      }
      if (event.detail) lastTap = byFinger ? event : null;
    },
    { capture: true },
  );
}
