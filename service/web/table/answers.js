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
const LOOKS_AT_HANDS = 3;
const NUMBERS = [1, 2, 3, 4, 5];

class Answers {
  /** By seat: the numbers that the camera counted, and those that the table tapped, which win. */
  #counted = new Map();
  #tapped = new Map();
  #count = null;
  #countId = null;
  #looks = 0;
  #countsPhoneSeats = false;
  #canCount = false;
  #run = 0;
  #sending = false;
  #countdown = new Countdown("revealIn", () => this.#send());
  #cue = h("p", { class: "cue", role: "status" });
  #seats = h("ul", { class: "shown" });
  #actions = h("div", { class: "row centred onward" });

  constructor(table) {
    this.table = table;
    const { view } = table;
    const title = h("h1", {}, palm("whichSymbol"));
    this.element = h(
      "section",
      { class: "answers stack centred" },
      title,
      cardFace(view.card),
      this.#cue,
      this.#seats,
      this.#actions,
    );
    const kept = table.session.answers;
    if (kept?.round === this.#round()) this.#restore(kept);
    else this.#open();
    this.update();
  }

  update() {
    const { view } = this.table;
    const recount = h(
      "button",
      { "data-key": "recount", onclick: () => this.#countFingers({ everyone: true }) },
      t("countAgain"),
    );
    const shift = h("button", { "data-key": "shift", onclick: () => this.#shiftSeats() }, t("turnSeats"));
    const reveal = spaceButton({ onclick: () => this.#send(), disabled: !this.#complete() }, t("reveal"));
    fill(
      this.#seats,
      view.asked.map((seat) => this.#seat(seat)),
    );
    fill(this.#actions, this.#canCount && recount, this.#count && shift, reveal, this.#countdown.element);
  }

  hear({ counted, can_count: canCount = false }) {
    if (canCount !== this.#canCount) {
      this.#canCount = canCount;
      this.update();
    }
    if (!counted || counted.id !== this.#countId) return;
    this.#count = { ...counted, shown: counted.shown.map((number, seat) => this.#count?.shown[seat] ?? number) };
    this.#place();
    this.#look(!this.#complete() && this.#looks < LOOKS_AT_HANDS);
  }

  close() {
    this.#run += 1;
    this.#countdown.stop();
    this.table.orderCount(null);
  }

  #round() {
    return `${this.table.session.game.id} ${this.table.view.round}`;
  }

  /** After a pause or a reload the hands are down, so nothing is counted again unless the table asks. */
  #restore({ tapped, counted }) {
    [this.#tapped, this.#counted] = [new Map(tapped), new Map(counted)];
    this.#say(t(this.#complete() ? "checkNumbers" : "tapNumbers"));
    this.#changed();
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

  /** A hand that holds a phone shows no answer, so those seats are counted only when the table asks. */
  async #countFingers({ everyone = false } = {}) {
    const run = (this.#run += 1);
    this.#countsPhoneSeats = everyone;
    this.#countdown.stop();
    this.#look(false);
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
    if (!this.#canCount) return this.#say(t("tapNumbers"));
    this.#tapped.clear();
    this.#counted.clear();
    this.#count = null;
    this.#looks = 0;
    this.#changed();
    this.#look(true);
  }

  /** A hand may be late, so the camera looks again for the seats that it missed. */
  #look(wanted) {
    this.#countId = wanted ? randomId() : null;
    this.table.orderCount(wanted ? { id: this.#countId, bearings: this.table.session.bearings } : null);
    if (!wanted) return;
    this.#looks += 1;
    this.#say(t("counting"));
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
    const counts = ([seat, number]) => number && (this.#countsPhoneSeats || !this.table.hasPhone(seat));
    this.#counted = new Map(placed.filter(counts));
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
    this.table.session.change({
      answers: { round: this.#round(), tapped: [...this.#tapped], counted: [...this.#counted] },
    });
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
    return (
      waiting.some((seat) => this.#number(seat)) &&
      waiting.every((seat) => this.#number(seat) || this.table.hasPhone(seat))
    );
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
    const answer = waiting.includes(seat)
      ? h("div", { class: "numbers" }, NUMBERS.map(button))
      : h("p", { class: "numbers in" }, `✓ ${t("answered")}`);
    return h("li", { class: "panel", "data-seat": seat }, h("strong", { class: "name", title: name }, name), answer);
  }
}

export function answersScreen(table) {
  return new Answers(table);
}
