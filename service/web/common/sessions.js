// @ts-check
// What a table screen keeps in its browser: the game that it shows, and the tokens and choices of its recent games.

import { recall, remember } from "./storage.js";

/**
 * @typedef {"ladon" | "smileys"} Kind
 * @typedef {{id: string, host_token: string, seats: {name: string, token: string | null}[]}} Game
 * @typedef {{kind: Kind, game: Game, touched?: number, [choice: string]: any}} Choices
 * @typedef {Choices & {change: (changes: object) => void}} Session
 */

const MOST_KEPT = 20;
const CURRENT = { ladon: "table", smileys: "smileys.game" };

/** @returns {Choices[]} The newest first. */
export function keptGames() {
  return recall("games") ?? [];
}

/** @param {string} id */
export function keptGame(id) {
  return keptGames().find(({ game }) => game.id === id);
}

/**
 * Make this the game that its page shows, and keep it again at each change.
 * @param {Choices} choices
 * @returns {Session}
 */
export function openSession(choices) {
  /** @type {Session} */
  const session = {
    seated: [],
    ...choices,
    change(changes) {
      Object.assign(session, changes, { touched: Date.now() });
      remember(CURRENT[session.kind], session.kind === "ladon" ? session : session.game);
      remember("games", [session, ...others(session.game.id)].slice(0, MOST_KEPT));
    },
  };
  session.change({});
  return session;
}

/**
 * The game that this kind's page showed last, unless the table has left it.
 * @param {Kind} kind
 */
export function currentSession(kind) {
  const current = recall(CURRENT[kind]);
  if (!current) return null;
  return openSession({ ...(kind === "ladon" ? current : { ...keptGame(current.id), game: current }), kind });
}

/**
 * The page will no longer open on this game. Another tab's game is left alone.
 * @param {string} id
 */
export function closeSession(id) {
  if (recall(CURRENT.ladon)?.game.id === id) remember(CURRENT.ladon, null);
  if (recall(CURRENT.smileys)?.id === id) remember(CURRENT.smileys, null);
}

/** @param {string} id */
export function forgetGame(id) {
  closeSession(id);
  remember("games", others(id));
}

/** @param {string} id */
function others(id) {
  return keptGames().filter(({ game }) => game.id !== id);
}
