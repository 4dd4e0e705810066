// "3, 2, 1": the card is shown, the camera counts the fingers, and a tap mends any number before it is sent.

import { randomId, sleep } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { cardFace } from "../palm/card.js";
import { t as palm } from "../palm/phrases.js";
import { Countdown, spaceButton } from "./parts.js";
import { t } from "./phrases.js";
import { call, chime } from "./sound.js";

const THINKING_MS = 4000;
const BEAT_MS = 900;
const HANDS_UP_MS = 600;
const SECONDS_TO_OBJECT = 6;
const NUMBERS = [1, 2, 3, 4, 5];

class Answers {
  /** By seat: the numbers that the camera counted, and those that the table tapped, which win. */
  #counted = new Map();
  #tapped = new Map();
  #count = null;
  #countId = null;
  #run = 0;
  #sending = false;
  #countdown = new Countdown("revealIn", () => this.#send());
  #cue = h("p", { class: "cue", role: "status" });
  #seats = h("ul", { class: "shown" });
  #actions = h("div", { class: "row centred" });

  constructor(table) {
    this.table = table;
    const { view } = table;
    const title = h("h1", {}, palm("whichSymbol"));
    this.element = h("section", { class: "answers stack centred" }, title, cardFace(view.card), this.#cue, this.#seats, this.#actions);
    this.#open();
    this.update();
  }

  update() {
    const { view, report } = this.table;
    const recount = h("button", { "data-key": "recount", onclick: () => this.#countFingers() }, t("countAgain"));
    const shift = h("button", { "data-key": "shift", onclick: () => this.#shiftSeats() }, t("turnSeats"));
    const reveal = spaceButton({ onclick: () => this.#send(), disabled: !this.#complete() }, t("reveal"));
    fill(this.#seats, view.asked.map((seat) => this.#seat(seat)));
    fill(this.#actions, report.can_count && recount, this.#counted.size > 0 && shift, reveal, this.#countdown.element);
  }

  hear({ counted }) {
    if (!counted || counted.id !== this.#countId) return;
    this.#count = counted;
    this.#countId = null;
    this.table.orderCount(null);
    this.#place();
  }

  close() {
    this.#run += 1;
    this.#countdown.stop();
    this.table.orderCount(null);
  }

  async #open() {
    const { table } = this;
    const run = this.#run;
    const allByPhone = table.view.waiting.every((seat) => table.hasPhone(seat));
    this.#say(t(allByPhone ? "answerOnPhones" : "getReady"));
    await call({ before: table.afterLink && "done", text: t("say.guess"), instead: "guess" });
    await sleep(THINKING_MS);
    if (run === this.#run && !allByPhone) this.#countFingers();
  }

  async #countFingers() {
    const run = (this.#run += 1);
    this.#countdown.stop();
    for (const beat of [3, 2, 1]) {
      this.#say(beat, "beat");
      call({ text: t(`say.${beat}`), instead: "count" });
      await sleep(BEAT_MS);
      if (run !== this.#run) return;
    }
    this.#say(t("showFingers"));
    chime("show");
    await sleep(HANDS_UP_MS);
    if (run !== this.#run) return;
    if (!this.table.report.can_count) return this.#say(t("tapNumbers"));
    this.#say(t("counting"));
    this.#tapped.clear();
    this.#countId = randomId();
    this.table.orderCount({ id: this.#countId, bearings: this.table.session.bearings });
  }

  /** The table's shift is kept for later rounds: it says how the camera stands to the seats. */
  #shiftSeats() {
    const { session, view } = this.table;
    session.change({ shift: (session.shift + 1) % view.players.length });
    this.#tapped.clear();
    this.#place();
  }

  #place() {
    const { shown, unplaced } = this.#count;
    const placed = shown.map((number, seat) => [(seat + this.table.session.shift) % shown.length, number]);
    this.#counted = new Map(placed.filter(([, number]) => number));
    const strays = unplaced.length ? `. ${t("unplaced", { numbers: unplaced.join(", ") })}` : "";
    this.#say(this.#complete() ? t("checkNumbers") : t("tapNumbers") + strays);
    this.#changed();
  }

  /** Tapping before the count means that the table has done its own "3, 2, 1". */
  #tap(seat, number) {
    this.#run += 1;
    this.#tapped.set(seat, number);
    this.#say(t(this.#complete() ? "checkNumbers" : "tapNumbers"));
    this.#changed();
  }

  #changed() {
    if (this.#complete()) this.#countdown.start(SECONDS_TO_OBJECT);
    else this.#countdown.stop();
    this.update();
  }

  #number(seat) {
    return this.#tapped.get(seat) ?? this.#counted.get(seat);
  }

  /** There is something to send, and nobody without a phone is missing. */
  #complete() {
    const { waiting } = this.table.view;
    return waiting.some((seat) => this.#number(seat)) && waiting.every((seat) => this.#number(seat) || this.table.hasPhone(seat));
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    this.#countdown.stop();
    for (const seat of this.table.view.waiting) {
      const symbol = this.#number(seat);
      // Phones may answer meanwhile, so these name no version.
      if (symbol && this.table.view.waiting.includes(seat)) await this.table.live.move({ type: "guess", seat, symbol });
    }
    this.#sending = false;
  }

  #say(words, kind) {
    fill(this.#cue, h("span", { class: kind }, words));
  }

  #seat(seat) {
    const { players, waiting } = this.table.view;
    const name = players[seat];
    const button = (n) => {
      const state = { "aria-label": t("showsNumber", { name, n }), "aria-pressed": n === this.#number(seat) };
      return h("button", { "data-key": `${seat}-${n}`, ...state, onclick: () => this.#tap(seat, n) }, n);
    };
    const answer = waiting.includes(seat) ? h("div", { class: "numbers" }, NUMBERS.map(button)) : h("p", { class: "numbers in" }, `✓ ${t("answered")}`);
    return h("li", { class: "panel", "data-seat": seat }, h("strong", { class: "name" }, name), answer);
  }
}

export function answersScreen(table) {
  return new Answers(table);
}
