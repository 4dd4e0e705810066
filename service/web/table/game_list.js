// @ts-check
// The home page's list of games, to resume, look through or delete.

import { ApiError, request } from "../common/api.js";
import { ask } from "../common/dialogs.js";
import { fill, h, toast } from "../common/dom.js";
import { TABLE_PAGES } from "../common/evening.js";
import { language } from "../common/i18n.js";
import { t as common } from "../common/phrases.js";
import { forgetGame, keptGame, keptGames, openSession } from "../common/sessions.js";
import { t } from "./phrases.js";

/**
 * @typedef {import("../common/sessions.js").Session} Session
 * @typedef {{id: string, game: Session["kind"], players: string[], phase: string, begun: boolean,
 *   updated: number}} Listed
 * @typedef {{games: Listed[], next: string | null}} Page
 */

const PAGE_SIZE = 8;
const when = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

/**
 * @param {string | null} after
 * @returns {Promise<Page>}
 */
function serversGames(after) {
  return request("GET", `/v1/games?limit=${PAGE_SIZE}${after ? `&after=${encodeURIComponent(after)}` : ""}`);
}

/**
 * A table on another computer may not list the server's games, but it has the tokens of its own.
 * @returns {Promise<Page>}
 */
async function thisBrowsersGames() {
  const looks = keptGames().map(async ({ game, touched = 0 }) => {
    const view = await request("GET", `/v1/games/${game.id}`, { token: game.host_token });
    return { ...view, id: game.id, updated: touched / 1000 };
  });
  const found = await Promise.allSettled(looks);
  return { games: found.flatMap((look) => (look.status === "fulfilled" ? [look.value] : [])), next: null };
}

/** @param {() => Promise<unknown>} action */
function attempt(action) {
  return action().catch((error) => {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
  });
}

/**
 * `element` is the list, and `shortcut` a button for the newest game if that is unfinished.
 * @param {{owner: boolean}} offers
 * @param {{onResume: (session: Session) => void, onLookThrough: (id: string) => void}} screens
 */
export function gameList(offers, { onResume, onLookThrough }) {
  const element = h("section", { class: "games panel stack", hidden: true });
  const shortcut = h("button", { type: "button", class: "shortcut", hidden: true });
  /** @type {Page} */
  let shown = { games: [], next: null };

  /** Of the games in which nobody has moved, only the newest game of all may still be wanted. */
  async function loadMore() {
    const before = shown.games.length;
    do {
      const { games, next } = await (offers.owner ? serversGames(shown.next) : thisBrowsersGames());
      /** @type {(game: Listed, place: number) => boolean} */
      const wanted = (game, place) =>
        (game.begun || (!shown.next && !place && game.phase !== "over")) &&
        shown.games.every(({ id }) => id !== game.id);
      shown = { games: [...shown.games, ...games.filter(wanted)], next };
      show();
    } while (shown.next && shown.games.length - before < PAGE_SIZE / 2);
  }

  /** @param {Listed} listed */
  async function resume({ id, game: kind }) {
    const session = openSession(keptGame(id) ?? { kind, game: await request("POST", `/v1/games/${id}/tokens`) });
    if (kind === "ladon") onResume(session);
    else location.assign(TABLE_PAGES[kind]);
  }

  /** @param {Listed} listed */
  async function remove({ id, players }) {
    if (!(await ask(t("deleteSure", { names: players.join(", ") }), t("delete")))) return;
    const token = offers.owner ? undefined : keptGame(id)?.game.host_token;
    await request("DELETE", `/v1/games/${id}`, { token }).catch((error) => {
      if (error.status !== 404) throw error;
    });
    forgetGame(id);
    shown.games = shown.games.filter((game) => game.id !== id);
    show();
  }

  /** @param {Listed} game */
  function row(game) {
    const over = game.phase === "over";
    /** @type {(label: string, action: () => Promise<unknown>, kind?: string) => HTMLElement} */
    const button = (label, action, kind) => h("button", { class: kind, onclick: () => attempt(action) }, label);
    const facts = [t(game.game === "ladon" ? "title" : "smileys"), when.format(game.updated * 1000)];
    return h(
      "li",
      { class: "row", "data-game": game.id },
      h(
        "p",
        {},
        h("strong", {}, game.players.join(", ")),
        h("small", { class: "muted" }, [...facts, t(over ? "finished" : "unfinished")].join(" · ")),
      ),
      !over && button(common("resume"), () => resume(game), "primary"),
      game.game === "ladon" && button(t("lookThrough"), async () => onLookThrough(game.id)),
      button(t("delete"), () => remove(game), "quiet"),
    );
  }

  function show() {
    const [newest] = shown.games;
    const more = shown.next && h("div", {}, h("button", { onclick: () => attempt(loadMore) }, t("moreGames")));
    fill(element, h("h2", {}, t("games")), h("ul", { class: "game-rows" }, shown.games.map(row)), more);
    element.hidden = !newest && !more;
    shortcut.hidden = !newest || newest.phase === "over";
    shortcut.onclick = () => attempt(() => resume(newest));
    fill(shortcut, h("strong", {}, t("backToGame")), h("small", {}, newest?.players.join(", ")));
  }

  attempt(loadMore);
  return { element, shortcut };
}
