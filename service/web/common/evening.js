// @ts-check
// The table outlives a game: one game follows another, of either kind, and the phones keep their seats.

import { ApiError, request, sendMove } from "./api.js";
import { ask } from "./dialogs.js";
import { h, toast } from "./dom.js";
import { t } from "./phrases.js";
import { seating } from "./seating.js";
import { closeSession, forgetGame, keptGame, keptGames, openSession } from "./sessions.js";
import { recall } from "./storage.js";

/**
 * @typedef {import("./sessions.js").Kind} Kind
 * @typedef {import("./sessions.js").Game} Game
 * @typedef {import("./sessions.js").Choices} Choices
 * @typedef {import("./sessions.js").Session} Session
 */

export const TABLE_PAGES = { ladon: "/", smileys: "/static/smileys/table.html" };
const MOST_FOR_SMILEYS = 8;
/** After this long it is another evening, and the phones that were seated are back in people's pockets. */
const SAME_EVENING_MS = 2 * 60 * 60 * 1000;

/**
 * For each new player, the seat that they had under the same name, or null.
 * @param {string[]} names
 * @param {string[]} before
 */
export function seatsByName(names, before) {
  const known = before.map((name) => name.toLowerCase());
  return names.map((name) => known.indexOf(name.toLowerCase())).map((seat) => (seat < 0 ? null : seat));
}

/**
 * A game from a set-up screen. Players of the evening's last game keep their phones, by name.
 * @param {{game: Kind, players: string[]}} wanted
 * @returns {Promise<Game>}
 */
export async function startGame(wanted) {
  const [last] = keptGames();
  const seats = last && (await seatsToKeep(last, wanted.players));
  if (seats) return (await rematch(last.game, { ...wanted, seats, left: [] })).game;
  const game = await request("POST", "/v1/games", { json: wanted });
  if (last) await discardIfUnused(last.game);
  return game;
}

/**
 * A game that was set up and then given up for another holds nothing but names. One with phones is left to them.
 * @param {Game} game
 */
async function discardIfUnused(game) {
  const [view, phones] = await lookAt(game);
  if (!view || view.begun || view.next_game || phones.seated.length) return;
  await request("DELETE", `/v1/games/${game.id}`, { token: game.host_token }).catch(() => {});
  forgetGame(game.id);
}

/**
 * Its View and its seating, or neither if it has been deleted.
 * @param {Game} game
 * @returns {Promise<any[]>}
 */
function lookAt(game) {
  const looks = [request("GET", `/v1/games/${game.id}`, { token: game.host_token }), seating(game)];
  return Promise.all(looks).catch(() => []);
}

/**
 * @param {Choices} last
 * @param {string[]} names
 */
async function seatsToKeep({ game, touched = 0 }, names) {
  if (Date.now() - touched > SAME_EVENING_MS) return null;
  const [view, phones] = await lookAt(game);
  if (!view || view.next_game) return null;
  const seats = seatsByName(names, view.players);
  if (!seats.some((seat) => phones.seated.includes(seat))) return null;
  const nothingLost = view.phase === "over" || !view.begun;
  return nothingLost || (await ask(t("movePhonesSure"), t("movePhones"), t("scanAgain"))) ? seats : null;
}

/**
 * @param {Game} old
 * @param {object} wanted
 * @returns {Promise<{kind: Kind, game: Game}>}
 */
async function rematch(old, wanted) {
  /** @type {{id: string, game: Kind, seats: {name: string, was: number | null, token: string | null}[]}} */
  const next = await request("POST", `/v1/games/${old.id}/rematch`, { token: old.host_token, json: wanted });
  const seats = next.seats.map(({ name, was, token }) => ({
    name,
    token: was === null ? token : old.seats[was].token,
  }));
  closeSession(old.id);
  return { kind: next.game, game: { id: next.id, host_token: old.host_token, seats } };
}

/**
 * The buttons under a finished game. `onNext(session)` gets a game of the same kind; the other kind has its own page.
 * @param {Session} session
 * @param {{players: string[], left: number[], bots?: number[], next_game: string | null}} view
 * @param {(next: Session) => void} onNext
 */
export function nextGameButtons(session, view, onNext) {
  /** @param {object} wanted */
  async function play(wanted) {
    try {
      const { kind, game } = await rematch(session.game, wanted);
      // Consent to keep the drawings is asked afresh for each game.
      const choices = kind === session.kind ? { ...session, collect: false } : { seated: session.seated };
      const next = openSession(keptGame(game.id) ?? { ...choices, kind, game });
      if (kind === session.kind) onNext(next);
      else location.assign(TABLE_PAGES[kind]);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      toast(error.message);
    }
  }

  /** @type {(key: string, wanted: object, kind?: string) => HTMLElement} */
  const button = (key, wanted, kind) =>
    h("button", { class: kind, "data-key": key, onclick: () => play(wanted) }, t(key));
  if (view.next_game) return [button("toNextGame", {}, "primary big")];
  const people = view.players.filter((_, seat) => !view.left.includes(seat) && !view.bots?.includes(seat));
  const { scoring, level, rounds } = recall("setup", {});
  const other =
    session.kind === "ladon"
      ? view.players.length <= MOST_FOR_SMILEYS &&
        button("playSmileys", { game: "smileys", stack: recall("smileys.stack") })
      : people.length > 1 && button("playPalm", { game: "ladon", scoring, level, rounds });
  return [button("playAgain", {}, "primary big"), other];
}

/**
 * Go away from a game. An unfinished one waits in the home page's list, and its phones are told.
 * @param {Session} session
 */
export async function leaveTable(session) {
  session.change({});
  closeSession(session.game.id);
  // A game that is over refuses this, and one that cannot be reached must not hold the table.
  await sendMove(session.game.id, session.game.host_token, { type: "pause", away: true }).catch(() => {});
}
