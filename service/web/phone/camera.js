// A phone as the camera: a player's own, which watches that player's links, or one that is passed round.

import { keepAwake, openCamera } from "../common/camera.js";
import { dialog, fill, h } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { invite } from "../common/seating.js";
import { recall, remember } from "../common/storage.js";
import { eyesStatus } from "../palm/eyes.js";
import { Feed } from "../palm/feed.js";
import { t as palm } from "../palm/phrases.js";
import { t } from "./phrases.js";

const SECRET_PHASES = ["draw", "decide"];

export class PhoneCamera {
  element = h("section", { class: "phone-camera stack centred" });
  #eyes = eyesStatus();
  #camera = null;
  #feed = null;
  #view = null;
  #report = {};
  #notice = null;
  #hiddenAt = null;
  #facing = recall("lens", "user");

  constructor(seat) {
    this.seat = seat;
    document.addEventListener("visibilitychange", () => this.#noteVisibility());
    // Nobody comes to the HTTPS page but for the camera.
    const wanted = recall("filming", location.protocol === "https:" || seat.seat === null);
    if (wanted && navigator.mediaDevices) this.#start();
  }

  follow(view) {
    this.#view = view;
    this.#watch();
    this.#show();
  }

  close() {
    this.#feed?.close();
    this.#camera?.close();
    this.#feed = this.#camera = null;
    this.#report = {};
  }

  async #start() {
    if (!navigator.mediaDevices) return this.#explainHttps();
    this.close();
    this.#notice = null;
    try {
      const camera = await openCamera({ facing: this.#facing, onLost: (error) => this.#lose(error) });
      this.close(); // A second tap may have opened one meanwhile.
      this.#camera = camera;
    } catch (error) {
      return this.#lose(error);
    }
    const { id, token } = this.seat;
    this.#feed = new Feed(`/v1/games/${id}/camera`, { token, onReport: (report) => this.#hear(report) });
    this.#feed.film(this.#camera);
    remember("filming", true);
    keepAwake();
    this.#watch();
    this.#show();
  }

  #stop() {
    remember("filming", false);
    this.close();
    this.#show();
  }

  #flip() {
    this.#facing = this.#facing === "user" ? "environment" : "user";
    remember("lens", this.#facing);
    this.#start();
  }

  #lose(error) {
    this.close();
    this.#notice = error.message;
    this.#show();
  }

  #hear(report) {
    const pauseChanged = report.paused !== this.#report.paused;
    this.#report = report;
    this.#eyes.show(report);
    this.#watch();
    if (pauseChanged) this.#show();
  }

  #watch() {
    const drawing = Boolean(this.#view?.moves.includes("draw"));
    const counting = this.seat.seat === null && Boolean(this.#report.counting);
    const watching = (drawing || counting) && !this.#report.paused && !document.hidden;
    this.#feed?.wish({ watching, hidden: document.hidden });
  }

  #noteVisibility() {
    this.#watch();
    if (document.hidden) {
      this.#hiddenAt = this.#camera ? Date.now() : null;
    } else if (this.#hiddenAt !== null) {
      const notice = t("wasHidden", { n: Math.ceil((Date.now() - this.#hiddenAt) / 1000) });
      this.#hiddenAt = null;
      if (!this.#camera) this.#start(); // Phones take the camera away from a hidden page.
      this.#notice = notice;
      this.#show();
    }
  }

  async #explainHttps() {
    const close = h("button", { class: "quiet", onclick: () => box.close() }, palm("close"));
    const body = h("div", { class: "stack" });
    const box = dialog(t("needsHttps"), h("h2", {}, t("needsHttps")), body, close);
    try {
      const { url } = await invite(this.seat.id, this.seat.token, { camera: true });
      fill(body, h("p", {}, palm("certificateWarning")), h("a", { class: "button primary", href: url }, t("goSecure")));
    } catch (error) {
      fill(body, h("p", {}, error.status ? common("camera.insecure") : error.message));
    }
  }

  #show() {
    const button = (key, onclick) => h("button", { class: "quiet", "data-key": key, onclick }, t(key));
    const dismiss = () => {
      this.#notice = null;
      this.#show();
    };
    const notice =
      this.#notice && h("p", { class: "notice", role: "alert" }, this.#notice, " ", button("understood", dismiss));
    if (!this.#camera)
      return fill(
        this.element,
        notice,
        button("useCamera", () => this.#start()),
      );
    // The picture is for aiming between rounds. During one, it would show the drawing to whoever holds the phone.
    const aiming = this.#view && !SECRET_PHASES.includes(this.#view.phase);
    fill(
      this.element,
      notice,
      aiming && h("div", { class: ["viewfinder", this.#facing] }, this.#camera.preview()),
      this.#report.paused ? h("strong", {}, palm("paused")) : this.#view?.moves.includes("draw") && this.#eyes.element,
      h("p", { class: "muted" }, t(this.seat.seat === null ? "sharedCameraHelp" : "ownCameraHelp")),
      h(
        "div",
        { class: "row centred" },
        button("flipCamera", () => this.#flip()),
        button("stopCamera", () => this.#stop()),
      ),
    );
  }
}
