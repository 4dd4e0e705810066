// Following a game: its View now, and at each change.

import { request, sendMove } from "./api.js";
import { h, toast } from "./dom.js";
import { t } from "./phrases.js";
import { KeptSocket } from "./socket.js";

const POLL_EVERY_MS = 1000;

/** It fires "view" after each new View. */
export class LiveGame extends EventTarget {
  view = null;
  #poll = null;
  #closed = false;
  #reconnected = false;
  #sending = new Set();
  #banner = h("p", { class: "banner", role: "status" }, t("reconnecting"));

  /** `onView(view, previous)` sees each version once, in order. `onGone(error)`: the game or the token is unknown. */
  constructor(id, token, { onView, onGone }) {
    super();
    Object.assign(this, { id, token, onView, onGone });
    this.socket = new KeptSocket(`/v1/games/${id}/live`, {
      hello: () => {
        this.#reconnected = true;
        return { token };
      },
      onMessage: (message) => {
        if (!("phase" in message)) return;
        this.#stopPolling();
        // A database that was put back from a backup holds an earlier version than this page has seen.
        if (this.#reconnected && message.version < this.view?.version) this.view = null;
        this.#reconnected = false;
        this.#take(message);
      },
      onDown: () => this.#startPolling(),
    });
  }

  /** Make a move, and give whether it was taken. A refusal is shown, unless the game had just moved on. */
  async move(move, token = this.token) {
    const blind = token !== this.token;
    const sent = JSON.stringify(move);
    if (this.#sending.has(sent)) return false;
    this.#sending.add(sent);
    try {
      const view = await sendMove(this.id, token, move, { blind });
      if (blind) await this.#refresh();
      else this.#take(view);
      return true;
    } catch (error) {
      if (error.status === undefined) throw error;
      await this.#refresh();
      const overtaken = error.status === 409 && move.version < this.view?.version;
      if (!overtaken && error.problem.code !== "already_answered") toast(error.message);
      return false;
    } finally {
      this.#sending.delete(sent);
    }
  }

  close() {
    this.#closed = true;
    this.#banner.remove();
    this.socket.close();
    this.#stopPolling();
  }

  #take(view) {
    this.#banner.remove();
    const isNews = !this.view || view.version > this.view.version || (view.next_game && !this.view.next_game);
    if (this.#closed || !isNews) return;
    const previous = this.view;
    this.view = view;
    this.onView(view, previous);
    this.dispatchEvent(new Event("view"));
  }

  /** While the socket is down the View is polled: some phones refuse wss:// on a certificate made on the spot. */
  #startPolling() {
    if (this.#poll) return;
    this.#poll = setInterval(() => this.#refresh(), POLL_EVERY_MS);
    this.#refresh();
  }

  #stopPolling() {
    clearInterval(this.#poll);
    this.#poll = null;
  }

  async #refresh() {
    let view;
    try {
      view = await request("GET", `/v1/games/${this.id}`, { token: this.token });
    } catch (error) {
      if (this.#closed) return;
      if ([401, 403, 404].includes(error.status)) {
        this.close();
        this.onGone(error);
      } else if (this.#poll) document.body.append(this.#banner);
      return;
    }
    this.#take(view);
  }
}
