// @ts-check
// When to ask for a verdict: a flurry of motion has died down, and it was not the hands of the last slap lifting.

const QUIET_SECONDS = 0.3;
/** After this long the hands are taken to have gone, even if the light or the camera has changed meanwhile. */
const LONGEST_ON_THE_PILE_SECONDS = 10;

// Motion is measured on a thumbnail, as the share of its pixels that changed.
const CHANGE = 14;
const FLURRY_SHARE = 0.015;
const QUIET_SHARE = 0.006;
/** More than hands can change at once: the camera has started, or the light has come on. */
const NEW_PICTURE_SHARE = 0.7;

/** @typedef {Uint8ClampedArray} Pixels RGBA. */
/** @typedef {{before: Pixels, after: Pixels, t: number, peak: number}} Flurry `peak` is the most that it had changed. */

/**
 * @param {Pixels} one
 * @param {Pixels} other
 */
function changedShare(one, other) {
  let changed = 0;
  for (let red = 0; red < one.length; red += 4) {
    if ([red, red + 1, red + 2].some((channel) => Math.abs(one[channel] - other[channel]) > CHANGE)) changed += 1;
  }
  return changed / (one.length / 4);
}

export class Flurries {
  /** @type {Pixels | null} */
  #last = null;
  /** @type {{before: Pixels, at: number, peak: number} | null} The flurry under way, and when it last moved. */
  #stirred = null;
  /** @type {(Flurry & {lifted: boolean}) | null} The slap whose hands may still be on the pile. */
  #slap = null;

  /**
   * Gives the flurry that ends with this frame, if one does. `lifting` marks one that only undoes the last slap.
   * @param {number} t
   * @param {Pixels} pixels
   * @param {boolean} [wait] A verdict is still to come, so no flurry may end yet.
   * @returns {(Flurry & {lifting: boolean}) | null}
   */
  see(t, pixels, wait = false) {
    const last = this.#last ?? pixels;
    this.#last = pixels;
    const slap = this.#slap;
    const bare = slap !== null && changedShare(pixels, slap.before) < changedShare(pixels, slap.after);
    if (slap && bare) slap.lifted = true;
    const motion = changedShare(pixels, last);
    if (motion > (this.#stirred ? QUIET_SHARE : FLURRY_SHARE)) {
      const afresh = motion > NEW_PICTURE_SHARE || bare;
      const { before, peak } = afresh ? { before: pixels, peak: 0 } : (this.#stirred ?? { before: last, peak: 0 });
      this.#stirred = { before, at: t, peak: Math.max(peak, changedShare(pixels, before)) };
      return null;
    }
    if (!this.#stirred || wait || t - this.#stirred.at < QUIET_SECONDS) {
      if (!this.#stirred && bare) this.#slap = null;
      return null;
    }
    const { before, peak } = this.#stirred;
    this.#stirred = null;
    const lifting = slap !== null && (bare || (!slap.lifted && t - slap.t < LONGEST_ON_THE_PILE_SECONDS));
    if (bare || !lifting) this.#slap = null;
    return { before, after: pixels, t, peak, lifting };
  }

  /**
   * That flurry was a slap, so what comes next is its hands lifting, unless they were quick and have gone already.
   * @param {Flurry} flurry
   */
  wasSlap(flurry) {
    const onThePile = changedShare(flurry.after, flurry.before) > flurry.peak / 2;
    this.#slap = onThePile ? { ...flurry, lifted: false } : null;
  }

  forgetSlap() {
    this.#slap = null;
  }
}
