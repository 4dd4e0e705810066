// @ts-check
// The corrections of one take: each is saved as it is made, and none is lost while the service is away.

import { ApiError, request } from "../common/api.js";
import { asTracked } from "./take_edits.js";

/** @typedef {import("./take_edits.js").Corrections} Corrections */

/** By a take's path, those that are not saved yet. They outlive the view. @type {Map<string, TakeDraft>} */
const unsaved = new Map();

addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

/** @param {string} path */
export async function draftOf(path) {
  return unsaved.get(path) ?? new TakeDraft(path, await request("GET", path));
}

export class TakeDraft {
  /** Why the last save failed. @type {ApiError | null} */
  error = null;
  onChange = () => {};
  /** @type {(Corrections | null)[]} */
  #before = [];
  #isSaving = false;

  /**
   * @param {string} path
   * @param {any} take
   */
  constructor(path, take) {
    this.path = path;
    this.take = take;
    /** Null while the take is as the tracker saw it. @type {Corrections | null} */
    this.own = take.corrections;
  }

  get corrections() {
    return this.own ?? asTracked(this.take.tracked);
  }

  get isSaved() {
    return !unsaved.has(this.path);
  }

  get canUndo() {
    return this.#before.length > 0;
  }

  /** @param {Corrections | null} corrections */
  set(corrections) {
    this.#before.push(this.own);
    this.own = corrections;
    return this.save();
  }

  undo() {
    if (!this.canUndo) return;
    this.own = this.#before.pop() ?? null;
    return this.save();
  }

  /** `overwrite` saves over a change that was made elsewhere. */
  async save(overwrite = false) {
    unsaved.set(this.path, this);
    if (this.#isSaving) return this.onChange();
    this.#isSaving = true;
    this.error = null;
    this.onChange();
    try {
      let sent;
      do {
        sent = this.own;
        const json = { corrections: sent, version: overwrite ? null : this.take.version };
        this.take = await request("PUT", `${this.path}/corrections`, { json });
      } while (sent !== this.own);
      unsaved.delete(this.path);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.error = error;
    } finally {
      this.#isSaving = false;
      this.onChange();
    }
  }

  discard() {
    unsaved.delete(this.path);
  }
}
