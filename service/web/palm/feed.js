// A page's link to the referee's eyes: its wishes and frames go up, and reports of what is in view come down.

import { randomId, request, sleep } from "../common/api.js";
import { packFrame } from "../common/camera.js";
import { explain } from "../common/refusals.js";
import { KeptSocket } from "../common/socket.js";
import { Backlog } from "./backlog.js";

const FAILURES_BEFORE_POSTING = 2;
const POST_STATUS_EVERY_MS = 1000;
const POST_TIMEOUT_MS = 10_000;

export class Feed {
  #camera = null;
  #link = "down"; // or "socket", "post", "closed"
  #backlog = new Backlog();
  #report = {};
  #filming = new AbortController();
  #id = randomId();
  #wake = () => {};
  #posting = false;

  /** With a `token` this is a game's feed. One that `mayPost` sends to `path`/frames where sockets are refused. */
  constructor(path, { token, mayPost = Boolean(token), wishes = {}, onReport }) {
    Object.assign(this, { path, token, mayPost, wishes, onReport });
    this.socket = new KeptSocket(path, {
      hello: () => {
        this.#backlog = new Backlog();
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
    this.#filming.abort();
    const { signal } = (this.#filming = new AbortController());
    this.#camera?.addEventListener("frame", () => this.#wake(), { signal });
    this.#camera?.addEventListener("trouble", () => this.#nameTrouble(), { signal });
    this.wish({ source: this.#camera ? "page" : camera });
    if (this.token) this.#nameTrouble();
    this.#wake();
  }

  close() {
    this.#link = "closed";
    this.#filming.abort();
    clearInterval(this.status);
    this.socket.close();
    this.#wake();
  }

  /** The service cannot see a camera that sends nothing. In a game it is told, and tells every page. */
  #nameTrouble() {
    if (this.token) this.wish({ trouble: this.#camera?.trouble ?? undefined });
    else this.#tell(this.#report);
  }

  #tell(report) {
    this.#report = report;
    const trouble = !this.token && this.#camera?.trouble;
    this.onReport(trouble ? { ...report, trouble, hands: false, busy: false, palm: null, tip: null } : report);
  }

  #hear(message) {
    if (message.status >= 400) return this.#tell({ error: explain(message.status, message) });
    this.#link = "socket";
    this.#backlog.taken = message.taken;
    this.#tell(message);
    this.#wake();
  }

  #lose(failures) {
    if (this.#link === "post") return;
    this.#link = this.mayPost && failures >= FAILURES_BEFORE_POSTING ? "post" : "down";
    if (this.#link === "down") this.#tell({});
    this.#wake();
  }

  #wantsFrame() {
    const time = this.#camera?.waiting ?? null;
    if (time === null || !this.wishes.watching) return false;
    return this.#link === "post" || (this.#link === "socket" && this.#backlog.admits(time));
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
      if (!frame) continue;
      if (this.#link === "post") await this.#post(packFrame(frame));
      else if (this.socket.send(packFrame(frame))) this.#backlog.add(frame.t);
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
    if (this.#link === "post") this.#tell(report ?? {});
    if (!report) await sleep(POST_STATUS_EVERY_MS);
    this.#posting = false;
  }
}
