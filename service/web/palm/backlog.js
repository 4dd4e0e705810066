// @ts-check
// Which frames go to a referee that has fallen behind: fewer of them, evenly spaced, for it to catch up on.

/** With one frame being read and one waiting, the referee is neither idle nor behind. */
const KEEPING_UP = 2;
const FRAMES_A_SECOND = 15;
const MOST_SECONDS = 3;
/** Capture times jitter, and every second frame of a camera that gives 30 must pass. */
const LEAST_GAP_SECONDS = 0.8 / FRAMES_A_SECOND;

export class Backlog {
  /** How many frames the service has dealt with. */
  taken = 0;
  #sent = 0;
  #lastTime = -Infinity;

  /** @param {number} time When the frame was captured, in seconds. */
  admits(time) {
    const inFlight = this.#sent - this.taken;
    if (inFlight < KEEPING_UP) return true;
    return inFlight < FRAMES_A_SECOND * MOST_SECONDS && time - this.#lastTime >= LEAST_GAP_SECONDS;
  }

  /** @param {number} time */
  add(time) {
    this.#sent += 1;
    this.#lastTime = time;
  }
}
