// A View, or a refusal, put into words.

import { h } from "../common/dom.js";
import { explainRefusalsWith } from "../common/refusals.js";
import { cardName, suit } from "./cards.js";
import { t } from "./phrases.js";

explainRefusalsWith(t);

/** "a, b or c" */
function alternatives(choices) {
  return choices.flatMap((choice, index) => [
    index === 0 ? "" : index < choices.length - 1 ? ", " : ` ${t("or")} `,
    choice,
  ]);
}

function needed({ colours, number, plus2 }, showColour) {
  return alternatives([...colours.map(showColour), number && t("number", { number }), plus2 && "+2"].filter(Boolean));
}

export function needLine(view) {
  if (view.phase === "over") return null;
  if (view.penalty) return h("p", { class: "need owed" }, t("owed", { n: view.penalty }));
  return h("p", { class: "need" }, `${t("needs")} `, needed(view.need, suit));
}

export function lastEvent({ event, players, top }) {
  const lastStop = event.type === "play" && event.drew && top.kind === "stop";
  return t(lastStop ? "lastStop" : `event.${event.type}`, {
    name: players[event.seat],
    by: players[event.by],
    n: event.drew,
    card: cardName(top),
  });
}

export function headline(view) {
  if (view.phase === "over" && view.winner === null) return t("ended");
  if (view.phase === "over")
    return view.winner === view.seat ? t("youWin") : t("wins", { name: view.players[view.winner] });
  if (view.phase === "slap") return t(view.by_camera ? "slapPile" : "slap");
  return view.turn === view.seat ? t("yourTurn") : t("turnOf", { name: view.players[view.turn] });
}

/** What the pile needs is a list, which takes more than a phrase with blanks. */
export function refusal({ problem, message }) {
  if (problem.code !== "needs") return message;
  return t("refused.needs", { need: needed(problem.params, (colour) => t(colour)).join("") });
}
