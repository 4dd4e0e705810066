// The gestures under review: which one is in hand, what is decided about it, and taking that back.

import { request } from "../common/api.js";
import { isPassing } from "./work.js";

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
  /** By id, the trims that no verdict has saved yet. */
  #trims = new Map();
  /** By id, the length of a gesture's history when this page last changed it. */
  #changes = new Map();
  #revision = 0;
  /** Why the list could not be read, if it could not. */
  error = null;

  get current() {
    return this.gestures[this.index];
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  async open(listing = this.listing) {
    const inHand = listing === this.listing && this.current?.id;
    Object.assign(this, { listing, gestures: [] });
    await this.#fetch();
    await this.goTo(this.gestures.findIndex(({ id }) => id === inHand && this.#trims.has(id)));
  }

  /** Take in the model's new suggestions. The order stays, so that no key lands on another gesture. */
  async renewSuggestions() {
    const lacks = ({ label, mark, suggested }) => !label && !mark && !suggested;
    const near = this.gestures.slice(this.index, this.index + 2).filter(lacks);
    for (const gesture of near) Object.assign(gesture, await request("GET", `/v1/gestures/${gesture.id}`));
    return near.some((gesture) => gesture === this.current && !lacks(gesture));
  }

  async goTo(index) {
    try {
      const isNearEnd = !this.#exhausted && index + LOOK_AHEAD > this.gestures.length;
      if (isNearEnd || !this.gestures.length) await this.#fetch();
    } finally {
      this.index = Math.max(0, Math.min(index, this.gestures.length - 1));
      const { current } = this;
      if (current) this.trim = [...(this.#trims.get(current.id) ?? current.trim ?? [0, pointCount(current)])];
    }
  }

  /** Move one end of the trim (0 or 1). At least one point stays. */
  setTrim(end, point) {
    const [least, most] = end ? [this.trim[0] + 1, pointCount(this.current)] : [0, this.trim[1] - 1];
    this.trim[end] = Math.max(least, Math.min(most, point));
    this.#trims.set(this.current.id, [...this.trim]);
  }

  async decide({ label = null, mark = null }) {
    const before = this.current;
    const whole = this.trim[1] - this.trim[0] === pointCount(before);
    const json = { label, mark, trim: whole ? null : this.trim };
    const after = await request("POST", `/v1/gestures/${before.id}/verdict`, { json });
    this.#trims.delete(before.id);
    await this.#replace(before, after, () =>
      request("POST", `/v1/gestures/${before.id}/undo?changes=${this.#changes.get(before.id)}`),
    );
  }

  /** A gesture's id is made from its writer, so what was done to it before can no longer be undone. */
  async changeWriter(writer) {
    const { id } = this.current;
    const after = await request("PUT", `/v1/gestures/${id}/writer`, { json: { writer } });
    if (after.id !== id) this.#done = this.#done.filter(({ before }) => before.id !== id);
    if (this.#trims.has(id)) this.#trims.set(after.id, this.#trims.get(id));
    this.gestures[this.index] = after;
  }

  /** The page keeps its whole record, so that undo can put it back. */
  async remove() {
    const path = `/v1/gestures/${this.current.id}`;
    const json = { gesture: await request("GET", path), revision: this.#revision };
    await request("DELETE", path);
    await this.#replace(this.current, null, () => request("POST", "/v1/gestures/restore", { json }));
  }

  /** A step that fails stays the next to undo, unless it can never succeed. */
  async undo() {
    const step = this.#done.at(-1);
    if (!step) return;
    const taken = await step.takeBack().catch((error) => {
      if (!isPassing(error)) this.#done = this.#done.filter(({ before }) => before.id !== step.before.id);
      throw error;
    });
    this.#done.pop();
    this.#changes.set(taken.id, taken.history.length);
    const restored = { ...taken, doubt: step.before.doubt };
    this.#recount(step.after, restored);
    if (this.listing !== step.listing) await this.open(step.listing);
    this.gestures = this.gestures.filter(({ id }) => id !== restored.id);
    const index = Math.min(step.index, this.gestures.length);
    this.gestures.splice(index, 0, restored);
    await this.goTo(index);
  }

  async #replace(before, after, takeBack) {
    this.#done.push({ before, after, takeBack, listing: this.listing, index: this.index });
    if (after) this.#changes.set(after.id, after.history.length);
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
    const path = `/v1/gestures?show=${this.listing}&limit=${PAGE}&skip=${this.gestures.length}`;
    const page = await request("GET", path).catch((error) => {
      throw (this.error = error);
    });
    this.error = null;
    this.#revision = page.revision;
    const known = new Set(this.gestures.map(({ id }) => id));
    this.gestures.push(...page.gestures.filter(({ id }) => !known.has(id)));
    this.#exhausted = page.gestures.length < PAGE;
    Object.assign(this, { counts: page.counts, unchecked: page.unchecked });
  }
}
