// The camera over the pile. The page keeps the last few seconds itself, and sends them to be judged once a flurry
// has died down: a slap is decided by single frames, so none may be dropped on the way to the service.

import { request } from "../common/api.js";
import { openCamera } from "../common/camera.js";
import { h, toast } from "../common/dom.js";
import { nameTag } from "./finish.js";

const KEEP_SECONDS = 4;
const MOST_FRAMES = 300;
const QUIET_SECONDS = 0.3;
const FRAME_SIDE = 480;
const KEY_STEP_DEGREES = { ArrowRight: 5, ArrowDown: 5, ArrowLeft: -5, ArrowUp: -5 };

// Motion is measured on a thumbnail, as the share of its pixels that changed.
const THUMBNAIL = { width: 64, height: 48 };
const CHANGE = 14;
const FLURRY_SHARE = 0.015;
const QUIET_SHARE = 0.006;

export class SlapCamera {
  #frames = [];
  #onVerdict = null;
  #stirredAt = null;
  #judging = false;
  #thumbnail = h("canvas", THUMBNAIL).getContext("2d", { willReadFrequently: true });
  #lastPixels = null;

  /** `names` are the people at the table, clockwise. Throws a CameraError. */
  static async open(names, { onLost }) {
    return new SlapCamera(await openCamera({ facing: "environment", onLost }), names);
  }

  constructor(camera, names) {
    this.camera = camera;
    this.names = names;
    this.bearings = names.map((_, seat) => (90 + (360 * seat) / names.length) % 360);
    this.#record();
  }

  /** `onVerdict` gets the service's reply with `names` and `frames`, for each flurry in which it saw a hand land. */
  watch(onVerdict) {
    // What came before is kept only as the start of this slap: quick hands may be ahead of the news of the Funny.
    this.#frames = this.#frames.filter(({ t }) => t > this.#frames.at(-1).t - 1);
    this.#onVerdict = onVerdict;
  }

  rest() {
    this.#onVerdict = null;
  }

  close() {
    this.rest();
    this.camera.close();
  }

  /** The live picture, with a name to drag for each arm. */
  aimingView() {
    const view = h("div", { class: "scene aiming" }, this.camera.preview());
    view.append(...this.names.map((_, seat) => this.#movableTag(seat, view)));
    return view;
  }

  #movableTag(seat, view) {
    const { element, turnTo } = nameTag("button", this.names[seat], this.bearings[seat]);
    const move = (bearing) => turnTo((this.bearings[seat] = (Math.round(bearing) + 360) % 360));
    element.addEventListener("pointerdown", (event) => element.setPointerCapture(event.pointerId));
    element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
      if (!element.hasPointerCapture(pointerId)) return;
      const { left, top, width, height } = view.getBoundingClientRect();
      move((Math.atan2(clientY - top - height / 2, clientX - left - width / 2) * 180) / Math.PI);
    });
    element.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEP_DEGREES)) return;
      event.preventDefault();
      move(this.bearings[seat] + KEY_STEP_DEGREES[event.key]);
    });
    return element;
  }

  async #record() {
    for (let frame; (frame = await this.camera.nextFrame(FRAME_SIDE));) {
      const motion = this.#motion(frame.canvas);
      this.#frames = [...this.#frames.filter(({ t }) => t > frame.t - KEEP_SECONDS && t < frame.t), frame].slice(
        -MOST_FRAMES,
      );
      if (motion > (this.#stirredAt === null ? FLURRY_SHARE : QUIET_SHARE)) this.#stirredAt = frame.t;
      else if (this.#stirredAt !== null && frame.t - this.#stirredAt >= QUIET_SECONDS && !this.#judging) {
        this.#stirredAt = null;
        if (this.#onVerdict) this.#judge(this.#frames, this.#onVerdict);
      }
    }
  }

  #motion(picture) {
    this.#thumbnail.drawImage(picture, 0, 0, THUMBNAIL.width, THUMBNAIL.height);
    const pixels = this.#thumbnail.getImageData(0, 0, THUMBNAIL.width, THUMBNAIL.height).data;
    const before = this.#lastPixels ?? pixels;
    this.#lastPixels = pixels;
    let changed = 0;
    for (let red = 0; red < pixels.length; red += 4) {
      changed += [red, red + 1, red + 2].some((channel) => Math.abs(pixels[channel] - before[channel]) > CHANGE);
    }
    return changed / (pixels.length / 4);
  }

  async #judge(frames, onVerdict) {
    const body = new FormData();
    for (const bearing of this.bearings) body.append("bearings", bearing);
    for (const { t, jpeg } of frames) {
      body.append("times", t);
      body.append("frames", jpeg, "frame.jpg");
    }
    this.#judging = true;
    try {
      const verdict = await request("POST", "/v1/slap/frames", { body });
      if (onVerdict !== this.#onVerdict || !verdict.order.length) return;
      // A slap that has been called is forgotten, so that the hands leaving do not bring it up again.
      if (verdict.reason !== "missing_hands") this.#frames = this.#frames.filter(({ t }) => t > frames.at(-1).t);
      onVerdict({ ...verdict, frames, names: this.names, bearings: [...this.bearings] });
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    } finally {
      this.#judging = false;
    }
  }
}
