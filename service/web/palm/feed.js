// A page's link to the referee's eyes: its wishes and frames go up, and reports of what is in view come down.

import { randomId, request, sleep } from "../common/api.js";
import { packFrame } from "../common/camera.js";
import { explain } from "../common/refusals.js";
import { KeptSocket } from "../common/socket.js";

/** One frame being read and one waiting: the referee is never idle, and never behind. */
const FRAMES_IN_FLIGHT = 2;
const FAILURES_BEFORE_POSTING = 2;
const POST_STATUS_EVERY_MS = 1000;
const POST_TIMEOUT_MS = 10_000;

export class Feed {
  #camera = null;
  #link = "down"; // or "socket", "post", "closed"
  #sent = 0;
  #taken = 0;
  #id = randomId();
  #wake = () => {};
  #posting = false;

  /** With a `token` this is a game's feed, which POSTs its frames to `path`/frames where sockets are refused. */
  constructor(path, { token, wishes = {}, onReport }) {
    Object.assign(this, { path, token, wishes, onReport });
    this.socket = new KeptSocket(path, {
      hello: () => {
        this.#sent = this.#taken = 0;
        return { token, ...this.wishes };
      },
      onMessage: (message) => this.#hear(message),
      onDown: (failures) => this.#lose(failures),
    });
    this.status = setInterval(() => this.#link === "post" && !this.#posting && this.#post(), POST_STATUS_EVERY_MS);
    this.#pump();
  }

  /** Change some wishes. All of them are sent each time, so a reconnection loses none. */
  wish(changes) {
    const wishes = { ...this.wishes, ...changes };
    if (JSON.stringify(wishes) === JSON.stringify(this.wishes)) return;
    this.wishes = wishes;
    if (this.#link === "post") this.#post();
    this.socket.send(wishes);
    this.#wake();
  }

  /** Take frames from this Camera, from the server's own ("server"), or from none (null). */
  film(camera) {
    this.#camera = camera === "server" ? null : camera;
    this.wish({ source: this.#camera ? "page" : camera });
    this.#wake();
  }

  close() {
    this.#link = "closed";
    clearInterval(this.status);
    this.socket.close();
    this.#wake();
  }

  #hear(message) {
    if (message.status >= 400) return this.onReport({ error: explain(message.status, message) });
    this.#link = "socket";
    this.#taken = message.taken;
    this.onReport(message);
    this.#wake();
  }

  #lose(failures) {
    if (this.#link === "post") return;
    this.#link = this.token && failures >= FAILURES_BEFORE_POSTING ? "post" : "down";
    if (this.#link === "down") this.onReport({});
    this.#wake();
  }

  #wantsFrame() {
    const room = this.#link === "post" || (this.#link === "socket" && this.#sent - this.#taken < FRAMES_IN_FLIGHT);
    return room && this.#camera && this.wishes.watching;
  }

  async #pump() {
    while (this.#link !== "closed") {
      const camera = this.#camera;
      if (!this.#wantsFrame()) {
        await new Promise((resolve) => (this.#wake = resolve));
        continue;
      }
      const frame = await camera.nextFrame();
      if (!frame && camera === this.#camera) this.film(null);
      if (!frame || !this.#wantsFrame()) continue;
      if (this.#link === "post") await this.#post(packFrame(frame));
      else if (this.socket.send(packFrame(frame))) this.#sent += 1;
    }
  }

  async #post(frame) {
    const body = new FormData();
    body.set("feed", this.#id);
    body.set("wishes", JSON.stringify(this.wishes));
    if (frame) body.set("frame", frame);
    this.#posting = true;
    const signal = AbortSignal.timeout?.(POST_TIMEOUT_MS);
    const report = await request("POST", `${this.path}/frames`, { token: this.token, body, signal }).catch(() => null);
    if (this.#link === "post") this.onReport(report ?? {});
    if (!report) await sleep(POST_STATUS_EVERY_MS);
    this.#posting = false;
  }
}
