// The gestures under review: which one is in hand, what is decided about it, and taking that back.

import { request } from "../common/api.js";

const PAGE = 50;
const LOOK_AHEAD = 10;

export function pointCount(gesture) {
  return (gesture.untrimmed ?? gesture.strokes).reduce((sum, stroke) => sum + stroke.length, 0);
}

export function stateOf(gesture) {
  return gesture.mark ? "marked" : gesture.label ? "confirmed" : "waiting";
}

export class Queue {
  /** "waiting", "doubted", "confirmed" or "marked". */
  listing = "waiting";
  gestures = [];
  index = 0;
  counts = null;
  unchecked = false;
  /** The points of the gesture in hand that its next verdict will keep. */
  trim = [0, 0];
  #exhausted = false;
  #done = [];

  get current() {
    return this.gestures[this.index];
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  async open(listing = this.listing) {
    Object.assign(this, { listing, gestures: [] });
    await this.#fetch();
    await this.goTo(0);
  }

  async goTo(index) {
    if (!this.#exhausted && index + LOOK_AHEAD > this.gestures.length) await this.#fetch();
    this.index = Math.max(0, Math.min(index, this.gestures.length - 1));
    if (this.current) this.trim = [...(this.current.trim ?? [0, pointCount(this.current)])];
  }

  /** Move one end of the trim (0 or 1). At least one point stays. */
  setTrim(end, point) {
    const [least, most] = end ? [this.trim[0] + 1, pointCount(this.current)] : [0, this.trim[1] - 1];
    this.trim[end] = Math.max(least, Math.min(most, point));
  }

  async decide({ label = null, mark = null }) {
    const before = this.current;
    const whole = this.trim[1] - this.trim[0] === pointCount(before);
    const json = { label, mark, trim: whole ? null : this.trim };
    const after = await request("POST", `/v1/gestures/${before.id}/verdict`, { json });
    await this.#replace(before, after, () => request("POST", `/v1/gestures/${before.id}/undo`));
  }

  /** The page keeps its whole record, so that undo can import it again. */
  async remove() {
    const path = `/v1/gestures/${this.current.id}`;
    const record = await request("GET", path);
    await request("DELETE", path);
    await this.#replace(this.current, null, async () => {
      const body = new FormData();
      body.append("file", new Blob([JSON.stringify(record)]), "undo.jsonl");
      await request("POST", "/v1/gestures/import", { body });
      return request("GET", path);
    });
  }

  async undo() {
    const step = this.#done.pop();
    if (!step) return;
    const restored = { ...(await step.takeBack()), doubt: step.before.doubt };
    this.#recount(step.after, restored);
    if (this.listing !== step.listing) await this.open(step.listing);
    this.gestures = this.gestures.filter(({ id }) => id !== restored.id);
    const index = Math.min(step.index, this.gestures.length);
    this.gestures.splice(index, 0, restored);
    await this.goTo(index);
  }

  async #replace(before, after, takeBack) {
    this.#done.push({ before, after, takeBack, listing: this.listing, index: this.index });
    this.#recount(before, after);
    const stays = after !== null && stateOf(after) === this.listing;
    this.gestures.splice(this.index, 1, ...(stays ? [after] : []));
    await this.goTo(this.index + (stays ? 1 : 0));
  }

  #recount(before, after) {
    if (before) this.counts[stateOf(before)]--;
    if (after) this.counts[stateOf(after)]++;
  }

  async #fetch() {
    const page = await request("GET", `/v1/gestures?show=${this.listing}&limit=${PAGE}&skip=${this.gestures.length}`);
    const known = new Set(this.gestures.map(({ id }) => id));
    this.gestures.push(...page.gestures.filter(({ id }) => !known.has(id)));
    this.#exhausted = page.gestures.length < PAGE;
    Object.assign(this, { counts: page.counts, unchecked: page.unchecked });
  }
}
