// The camera over the pile. The page keeps the last few seconds itself, and sends them to be judged once a flurry
// has died down: a slap is decided by single frames, so none may be dropped on the way to the service.

import { request } from "../common/api.js";
import { cameraPicker, openCamera } from "../common/camera.js";
import { fill, h, toast } from "../common/dom.js";
import { noticeHiding } from "../common/hidden_page.js";
import { t as common } from "../common/phrases.js";
import { recall, remember } from "../common/storage.js";
import { nameTag } from "./finish.js";
import { Flurries } from "./flurries.js";

const KEEP_SECONDS = 4;
const MOST_FRAMES = 300;
const CAMERA_WIDTH = 1280;
const FRAME_SIDE = 480;
const THUMBNAIL = { width: 64, height: 48 };
const KEY_STEP_DEGREES = { ArrowRight: 5, ArrowDown: 5, ArrowLeft: -5, ArrowUp: -5 };

function open(onLost) {
  return openCamera({ deviceId: recall("smileys.device"), facing: "environment", width: CAMERA_WIDTH, onLost });
}

export class SlapCamera {
  #frames = [];
  #onVerdict = null;
  #judging = false;
  #flurries = new Flurries();
  #thumbnail = h("canvas", THUMBNAIL).getContext("2d", { willReadFrequently: true });
  #stopNoticing = noticeHiding(() => true, { onBack: toast });
  #closed = false;

  /** `names` are the people at the table, clockwise. `onTrouble()` hears when `trouble` changes. Throws a CameraError. */
  static async open(names, listeners) {
    return new SlapCamera(await open(listeners.onLost), names, listeners);
  }

  constructor(camera, names, { onLost, onTrouble }) {
    Object.assign(this, { camera, onLost, onTrouble });
    this.seat(names);
    this.#record();
  }

  /** What keeps the camera from judging, in words, or null. */
  get trouble() {
    return this.camera.trouble && common(`trouble.${this.camera.trouble}`);
  }

  /** Each name goes back to where it was last put. Other people than last time are spaced evenly. */
  seat(names) {
    const kept = new Map(recall("smileys.bearings", []));
    const known = names.every((name) => kept.has(name));
    this.names = names;
    this.bearings = names.map((name, seat) => (known ? kept.get(name) : (90 + (360 * seat) / names.length) % 360));
  }

  /** `onVerdict` gets the service's reply with `names` and `frames`, for each flurry in which it saw a hand land. */
  watch(onVerdict) {
    // What came before is kept only as the start of this slap: quick hands may be ahead of the news of the Funny.
    this.#frames = this.#frames.filter(({ t }) => t > this.#frames.at(-1).t - 1);
    this.#flurries.forgetSlap();
    this.#onVerdict = onVerdict;
  }

  rest() {
    this.#onVerdict = null;
  }

  close() {
    this.#closed = true;
    this.rest();
    this.#stopNoticing();
    this.camera.close();
  }

  /** The live picture, with a name to drag for each arm, and the choice of cameras. */
  aimingView() {
    const view = h("div", { class: "scene aiming" });
    const picker = h("div", { class: "row centred" });
    const show = async () => {
      const tags = this.names.map((_, seat) => this.#movableTag(seat, view));
      fill(view, this.camera.preview(), tags);
      fill(picker, await cameraPicker(this.camera, (deviceId) => this.#change(deviceId).then(show)));
    };
    show();
    return h("div", { class: "stack" }, view, picker);
  }

  async #change(deviceId) {
    const before = recall("smileys.device");
    remember("smileys.device", deviceId);
    this.camera.close();
    try {
      this.camera = await open(this.onLost);
    } catch (error) {
      remember("smileys.device", before);
      return this.onLost(error);
    }
    if (this.#closed) this.camera.close();
    else this.#record();
  }

  #movableTag(seat, view) {
    const { element, turnTo } = nameTag("button", this.names[seat], this.bearings[seat]);
    const move = (bearing) => {
      turnTo((this.bearings[seat] = (Math.round(bearing) + 360) % 360));
      const byName = this.names.map((name, other) => [name, this.bearings[other]]);
      remember("smileys.bearings", byName);
    };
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
    const { camera } = this;
    camera.addEventListener("trouble", this.onTrouble);
    this.onTrouble();
    for (let frame; (frame = await camera.nextFrame(FRAME_SIDE));) {
      this.#frames = [...this.#frames.filter(({ t }) => t > frame.t - KEEP_SECONDS && t < frame.t), frame].slice(
        -MOST_FRAMES,
      );
      this.#thumbnail.drawImage(frame.canvas, 0, 0, THUMBNAIL.width, THUMBNAIL.height);
      const pixels = this.#thumbnail.getImageData(0, 0, THUMBNAIL.width, THUMBNAIL.height).data;
      const flurry = this.#flurries.see(frame.t, pixels, this.#judging);
      if (flurry?.lifting) this.#frames = [];
      else if (flurry && this.#onVerdict) this.#judge(flurry, this.#frames, this.#onVerdict);
    }
  }

  async #judge(flurry, frames, onVerdict) {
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
      if (verdict.reason !== "missing_hands") {
        this.#frames = this.#frames.filter(({ t }) => t > flurry.t);
        this.#flurries.wasSlap(flurry);
      }
      onVerdict({ ...verdict, frames, names: this.names, bearings: [...this.bearings] });
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    } finally {
      this.#judging = false;
    }
  }
}
