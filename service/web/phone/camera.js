// A phone as the camera: a player's own, which watches that player's links, or one that is passed round.

import { openCamera } from "../common/camera.js";
import { titled } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { noticeHiding } from "../common/hidden_page.js";
import { t as common } from "../common/phrases.js";
import { invite, keepSeat } from "../common/seating.js";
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
  #facing = recall("lens", "user");

  constructor(seat) {
    this.seat = seat;
    document.addEventListener("visibilitychange", () => this.#watch());
    noticeHiding(() => this.#camera, { onBack: (notice) => this.#comeBack(notice) });
    // Nobody comes to the HTTPS page but for the camera.
    const wanted = recall("filming", location.protocol === "https:" || seat.seat === null);
    if (wanted && navigator.mediaDevices) this.#start();
  }

  /** The table has begun another game. */
  moveTo(seat) {
    this.seat = seat;
    if (this.#camera) this.#connect();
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
    this.#connect();
    remember("filming", true);
    this.#watch();
    this.#show();
  }

  #connect() {
    const { id, token } = this.seat;
    this.#feed?.close();
    this.#feed = new Feed(`/v1/games/${id}/camera`, { token, onReport: (report) => this.#hear(report) });
    this.#feed.film(this.#camera);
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
    this.#report = report;
    this.#eyes.show(report);
    this.#watch();
  }

  #watch() {
    const drawing = Boolean(this.#view?.moves.includes("draw"));
    const counting = this.seat.seat === null && Boolean(this.#report.counting);
    const watching = (drawing || counting) && !this.#view?.paused && !document.hidden;
    this.#feed?.wish({ watching, hidden: document.hidden });
  }

  #comeBack(notice) {
    if (!this.#camera) this.#start(); // Phones take the camera away from a hidden page.
    this.#notice = `${notice} ${t("ifMissed")}`;
    this.#show();
  }

  async #explainHttps() {
    const body = h("div", { class: "stack" });
    titled(t("needsHttps"), body);
    try {
      const { url } = await invite(this.seat.id, this.seat.token, { camera: true });
      const onclick = () => keepSeat({ ...this.seat, movedTo: new URL(url).origin });
      const link = h("a", { class: "button primary", href: url, onclick }, t("goSecure"));
      fill(body, h("p", {}, palm("certificateWarning")), link);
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
    const understood = h("button", { class: "quiet", onclick: dismiss }, common("understood"));
    const notice = this.#notice && h("p", { class: "notice", role: "alert" }, this.#notice, " ", understood);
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
      this.#view?.moves.includes("draw") && this.#eyes.element,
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
