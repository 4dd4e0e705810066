// What the camera check and practice share: the picture with the referee's view over it, and one known symbol.

import { randomId, request } from "../common/api.js";
import { cameraPicker } from "../common/camera.js";
import { fill, h, s } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { remember } from "../common/storage.js";
import { PALM_OUTLINE } from "../common/strokes.js";
import { Feed } from "../palm/feed.js";
import { checkbox } from "./parts.js";
import { t } from "./phrases.js";
import { cameraChoice, Source } from "./source.js";

// prettier-ignore
const BONES = [[0, 1, 2, 3, 4], [0, 5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [0, 17, 18, 19, 20], [5, 9, 13, 17]];

/** The networks have learnt from video of 10 to 30 frames a second. */
const FEWEST_FRAMES_A_SECOND = 10;
const PACE_EVERY_MS = 1000;

export function easiestCards() {
  return request("GET", "/v1/cards?level=blue");
}

export class Rehearsal {
  element = h("div", { class: "rehearsal stack" });
  #picture = h("div", { class: "viewfinder" });
  #served = h("img", { alt: "" });
  #overlay = s("svg", { class: "overlay", viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true });
  #status = h("p", { class: "view-status", role: "status" });
  #pace = h("p", { class: "notice small slow-camera", hidden: true });
  #pacing = setInterval(() => this.#showPace(), PACE_EVERY_MS);
  #devices = h("span");
  #kept = h("small", { class: "muted" });
  #keep = false;
  #task = null;

  /** `kind` is "page" or "server". `onResult({recognition, trouble, bearing})` hears each task's drawing once. */
  constructor(kind, { onResult }) {
    Object.assign(this, { kind, onResult });
    this.feed = new Feed("/v1/table/practice", {
      mayPost: true,
      wishes: { watching: true },
      onReport: (report) => this.#hear(report),
    });
    this.source = new Source(this.feed, () => this.#showCamera());
    const mirror = checkbox(t("mirror"), cameraChoice().mirror, (on) => this.#choose({ mirror: on }));
    const keep = checkbox(t("keepClips"), false, (on) => {
      this.#keep = on;
      this.#wishTask();
    });
    this.settings = h(
      "div",
      { class: "camera-settings" },
      h("div", { class: "row" }, this.#devices, mirror),
      keep,
      this.#kept,
    );
    fill(this.element, this.#status, this.settings);
    this.source.use(kind);
  }

  /** Watch for symbol `answer` of `card`. */
  ask(card, answer) {
    this.#task = { id: randomId(), card: card.id, answer };
    this.#wishTask();
  }

  rest() {
    this.#task = null;
    this.#wishTask();
  }

  close() {
    clearInterval(this.#pacing);
    this.source.close();
    this.feed.close();
  }

  #wishTask() {
    this.feed.wish({ task: this.#task && { ...this.#task, keep: this.#keep } });
  }

  #choose(changes) {
    remember("camera", { ...cameraChoice(), ...changes });
    this.source.use(this.kind);
  }

  async #showCamera() {
    const { camera, error } = this.source;
    if (error) {
      const retry = h("button", { onclick: () => this.source.use(this.kind) }, common("tryAgain"));
      const notice = h("p", { class: "notice", role: "alert" }, error);
      fill(this.element, notice, h("div", { class: "row" }, retry), this.settings);
    } else {
      const guide = s(
        "svg",
        { class: "guide", viewBox: "0 0 200 240", role: "img", "aria-label": t("holdHere") },
        s("path", { d: PALM_OUTLINE }),
      );
      fill(this.#picture, camera?.preview() ?? this.#served, guide, this.#overlay);
      this.#picture.classList.toggle("as-mirror", !cameraChoice().mirror);
      fill(this.element, this.#picture, this.#status, this.#pace, this.settings);
    }
    // A camera that will not start must not hide the way to another.
    fill(this.#devices, this.kind === "page" && (await cameraPicker(camera, (deviceId) => this.#choose({ deviceId }))));
  }

  #showPace() {
    const { rate = null, trouble } = this.source.camera ?? {};
    this.#pace.hidden = rate === null || Boolean(trouble) || Math.round(rate) >= FEWEST_FRAMES_A_SECOND;
    if (!this.#pace.hidden) this.#pace.textContent = t("slowCamera", { n: Math.max(1, Math.round(rate)) });
  }

  #hear(report) {
    const { palm: joints, tip, touching, busy, hands, trouble, preview, result, error } = report;
    if (preview) this.#served.src = `data:image/jpeg;base64,${preview}`;
    this.#picture.classList.toggle("found", Boolean(hands));
    fill(
      this.#overlay,
      joints &&
        s("path", {
          class: "bones",
          d: BONES.map((bone) => `M${bone.map((joint) => joints[joint]).join("L")}`).join(""),
        }),
      tip && s("path", { class: ["tip", touching && "touching"], d: `M${tip}h0.0001` }),
    );
    const good = trouble !== "too_slow" && (busy || (hands && !trouble));
    const advice = good ? null : common(`trouble.${trouble ?? "no_hands"}`);
    const words = error ?? advice ?? `✓ ${t(busy ? "drawing" : "goodView")}`;
    if (this.#status.textContent !== words) this.#status.textContent = words;
    this.#status.classList.toggle("good", Boolean(good));
    if (!result || result.task !== this.#task?.id) return;
    if (result.kept) this.#kept.textContent = t("keptIn", { folder: result.kept });
    this.rest();
    this.onResult(result);
  }
}
