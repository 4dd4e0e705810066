// Calling one link for people whose eyes are shut: who draws, where the palm should be, and when to begin.
// It hears only whether hands are in view, never what was drawn, so it cannot sound different for a wrong symbol.

import { t as common } from "../common/phrases.js";
import { t } from "./phrases.js";
import { call, chime, hush } from "./sound.js";

const ASK_AFTER_MS = 15_000;
const GUIDE_EVERY_MS = 1300;
const ADVISE_AFTER_MS = 3500;
/** A finger that leaves the palm may be on its way to the next stroke. */
const QUIET_AFTER_DRAWING_MS = 1500;
const TICK_MS = 200;

function wordsFor(view) {
  const name = (seat) => view.players[seat];
  const link = t("say.link", { drawer: name(view.drawer), receiver: name(view.receiver) });
  const before = view.ring[view.ring.indexOf(view.drawer) - 1];
  if (before !== undefined) return `${t("say.shut", { name: name(before) })} ${link}`;
  return [view.attempt > 1 && t("say.again"), t("say.allShut", { name: name(view.drawer) }), link]
    .filter(Boolean)
    .join(" ");
}

export class LinkCaller {
  #state = "due"; // then "calling", "guiding" and "ready"
  #report = {};
  #quietSince = performance.now();
  #guidedAt = 0;
  #inViewAt = 0;
  #drewAt = -Infinity;
  #advised = new Set();
  #asked = false;

  /** `onAsk(asking)` hears when 15 seconds of nothing have passed, and when something happens after all. */
  constructor(view, { afterLink, onAsk }) {
    Object.assign(this, { view, afterLink, onAsk });
    this.timer = setInterval(() => this.#tick(), TICK_MS);
  }

  hear(report) {
    this.#report = report;
    this.#tick();
  }

  keepWaiting() {
    this.#quietSince = performance.now();
    if (this.#asked) this.onAsk(false);
    this.#asked = false;
  }

  close() {
    clearInterval(this.timer);
    this.#state = "closed";
  }

  #tick() {
    const now = performance.now();
    if (this.#report.busy) return this.#keepSilent(now);
    if (this.#state === "due") return this.#call();
    if (this.#state === "calling" || this.#state === "closed") return;
    if (document.hidden && this.#report.hidden && !this.#asked) return this.#warnOfHiding();
    if (!this.#asked && now - this.#quietSince >= ASK_AFTER_MS) return this.#ask();
    if (this.#report.watching && now - this.#drewAt > QUIET_AFTER_DRAWING_MS) this.#guide(now);
  }

  /** A sound would make the drawer stop, and a restart is a foul. */
  #keepSilent(now) {
    hush();
    this.keepWaiting();
    this.#inViewAt = this.#drewAt = now;
    if (this.#state === "calling") this.#state = "guiding";
  }

  async #call() {
    this.#state = "calling";
    await call({ before: this.afterLink && "done", text: wordsFor(this.view), seat: this.view.drawer });
    if (this.#state !== "calling") return;
    this.#state = "guiding";
    this.#inViewAt = this.#guidedAt = performance.now();
    this.keepWaiting();
  }

  #guide(now) {
    const { hands, trouble } = this.#report;
    if (hands && !trouble) {
      if (this.#state === "guiding") call({ before: "ready" });
      this.#state = "ready";
      this.#inViewAt = now;
      return;
    }
    if (this.#asked || now - Math.max(this.#guidedAt, this.#inViewAt) < GUIDE_EVERY_MS) return;
    this.#state = "guiding";
    this.#guidedAt = now;
    const cue = hands ? "near" : "seek";
    if (trouble && now - this.#inViewAt > ADVISE_AFTER_MS && !this.#advised.has(trouble)) {
      this.#advised.add(trouble);
      call({ text: common(`trouble.${trouble}`), instead: cue });
    } else chime(cue);
  }

  /** Sound still comes from a hidden tab, and it is all that players with their eyes shut can notice. */
  #warnOfHiding() {
    this.#asked = true;
    this.onAsk(true);
    call({ text: t("say.hidden"), instead: "ask" });
  }

  #ask() {
    this.#asked = true;
    this.onAsk(true);
    call({ text: t("say.ask", { name: this.view.players[this.view.drawer] }), instead: "ask" });
  }
}
