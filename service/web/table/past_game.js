// @ts-check
// Looking through a game of «Всё на ладони»: its scores, and each round's replay and picture.

import { ApiError, request } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { keptGame } from "../common/sessions.js";
import { t as palm } from "../palm/phrases.js";
import { revealBoard } from "../palm/reveal.js";
import { finalBoard } from "../palm/scores.js";
import { t } from "./phrases.js";

/**
 * @param {string} id
 * @param {() => void} onBack
 */
export function pastGameScreen(id, onBack) {
  const tabs = h("nav", { class: "row centred" });
  const body = h("div", {});
  const token = keptGame(id)?.game.host_token;
  let rounds = 0;
  let wanted = 0;

  /** @param {number} round 0 for the scores. */
  async function show(round) {
    wanted = round;
    let content;
    try {
      const found = await request("GET", `/v1/games/${id}/rounds${round ? `/${round}` : ""}`, { token });
      if (!round) rounds = found.history.length;
      content = round ? revealBoard(found).element : finalBoard(found);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      content = h("p", { class: "notice" }, error.message);
    }
    if (round !== wanted) return;
    /** @param {number} n */
    const tab = (n) => {
      const label = n ? palm("roundNumber", { round: n }) : palm("scores");
      const marks = { "data-key": `round-${n}`, "aria-pressed": n === round, "aria-label": label };
      return h("button", { ...marks, onclick: () => show(n) }, n || label);
    };
    fill(tabs, [...Array(rounds + 1).keys()].map(tab));
    fill(body, content);
  }

  show(0);
  return {
    element: h("section", { class: "stack" }, tabs, body),
    tools: h("button", { class: "quiet", onclick: onBack }, t("back")),
  };
}
