// @ts-check
// A phone's seat, which follows the table from game to game, and what the phone says of the table itself.

import { ApiError, sendMove } from "./api.js";
import { keepAwake } from "./awake.js";
import { ask } from "./dialogs.js";
import { fill, h, toast } from "./dom.js";
import { LiveGame } from "./live.js";
import { t } from "./phrases.js";
import { lastToLeave } from "./players.js";
import { keepSeat, mySeat } from "./seating.js";
import { recall, remember } from "./storage.js";

/**
 * @typedef {{game: "ladon" | "smileys", id: string, token: string, seat?: number | null, movedTo?: string}} Seat
 * @typedef {{onView: (view: any, previous: any) => void, onGone: (why: HTMLElement) => void}} Page
 */

export const PHONE_PAGES = { ladon: "/static/phone/", smileys: "/static/smileys/phone.html" };

/** @type {(title: string, ...rest: unknown[]) => HTMLElement} */
function message(title, ...rest) {
  return h("section", { class: "stack centred table-word" }, h("h1", {}, title), rest);
}

/**
 * A hand opened from the table screen carries its seat in the fragment, which no server or log sees.
 * @param {Seat["game"]} game
 * @returns {Seat | null}
 */
function linkedSeat(game) {
  const { id, token } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return id && token ? { game, id, token } : null;
}

export class PhoneSeat {
  /** @type {any} The LiveGame of the game that the table plays now. */
  live = null;
  #notice = h("p", { class: "notice seat-notice", role: "alert" });

  /**
   * `onView` gets `previous` as null for the first View of each game.
   * @param {Seat["game"]} game The one that this page can show.
   * @param {Page} page
   */
  constructor(game, page) {
    const linked = linkedSeat(game);
    this.game = game;
    this.page = page;
    this.onLaptop = Boolean(linked);
    /** @type {Seat} */
    this.seat = linked ?? mySeat();
    addEventListener("hashchange", () => location.reload());
    // The browser's Back button must not bring back a page whose seat has moved meanwhile.
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
    if (this.seat) this.#join(this.seat.id, false);
    else queueMicrotask(() => this.#gone("noSeat"));
    keepAwake();
  }

  /**
   * What to show in place of the game, or null while this seat is in play.
   * @param {any} view
   */
  interruption(view) {
    if (view.phase === "over") return null;
    if (view.away) return message(t("tableLeft"), h("p", { class: "muted" }, t("tableLeftHelp")));
    if (view.paused) return message(t("paused"), h("p", { class: "muted" }, t("pausedOnPhone")));
    if (!view.left.includes(view.seat)) return null;
    const onclick = () => this.live.move({ type: "return" });
    return message(t("youLeft"), h("button", { class: "primary", "data-key": "return", onclick }, t("comeBack")));
  }

  /** @param {any} view */
  leaveButton(view) {
    const onclick = async () => {
      const question = lastToLeave(this.live.view) ?? t("leaveSeatSure");
      if (await ask(question, t("leaveSeat"))) this.live.move({ type: "leave" });
    };
    const may = view.seat !== null && view.table_moves.includes("leave");
    return may && h("button", { class: "quiet leave-seat", "data-key": "leave", onclick }, t("leaveSeat"));
  }

  /**
   * @param {string} id
   * @param {boolean} following
   */
  async #join(id, following) {
    const { token } = this.seat;
    /** @param {ApiError} error */
    const onGone = ({ status, problem }) => {
      // This same phone took the seat to the camera's HTTPS page, which keeps its own storage.
      const movedTo = problem.code === "seat_taken" && !this.onLaptop && mySeat()?.movedTo;
      if (movedTo) location.replace(movedTo + location.pathname);
      else if (status === 404) this.#gone("gameGone");
      else this.#gone(problem.code === "seat_taken" ? "seatTaken" : following ? "movedOn" : "noSeat");
    };
    try {
      if (this.onLaptop) await sendMove(id, token, { type: "peek" }, { blind: true });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if ([401, 404].includes(error.status)) return onGone(error);
      // No hand is shown unless its owner's phone has been told, but a finished game has nothing to hide.
      if (error.problem.code !== "game_over") return this.page.onGone(message(error.message));
    }
    /** @type {(view: any, previous: any) => void} */
    const onView = (view, previous) => {
      if (!previous) this.#keep({ ...this.seat, id, game: view.game, seat: view.seat, movedTo: undefined });
      if (view.next_game) {
        this.live.close();
        this.#join(view.next_game, true);
      } else if (view.game !== this.game) {
        this.live.close();
        location.replace(PHONE_PAGES[this.seat.game] + location.hash);
      } else {
        if (following) toast(t("newGameBegun"));
        following = false;
        this.#tellOfPeeks(view);
        this.page.onView(view, previous);
      }
    };
    this.live = new LiveGame(id, token, { onView, onGone });
  }

  /** @param {Seat} seat */
  #keep(seat) {
    this.seat = seat;
    if (this.onLaptop) history.replaceState(null, "", `#${new URLSearchParams({ id: seat.id, token: seat.token })}`);
    else keepSeat(seat);
  }

  /**
   * It stays until it is tapped, through a locked screen or a reload.
   * @param {any} view
   */
  #tellOfPeeks(view) {
    const peeks = `${this.seat.id} ${view.peeks[view.seat]}`;
    if (this.onLaptop || !view.peeks[view.seat] || recall("peeks") === peeks) return this.#notice.remove();
    if (this.#notice.isConnected && this.#notice.dataset.peeks === peeks) return;
    const onclick = () => {
      remember("peeks", peeks);
      this.#notice.remove();
    };
    this.#notice.dataset.peeks = peeks;
    fill(this.#notice, t(`peeked.${view.game}`), " ", h("button", { onclick }, t("understood")));
    document.body.prepend(this.#notice);
  }

  /** @param {"noSeat" | "gameGone" | "movedOn" | "seatTaken"} why */
  #gone(why) {
    this.#notice.remove();
    this.page.onGone(message(t(why), h("p", {}, t("askForCode"))));
  }
}
