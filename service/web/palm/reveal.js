// The reveal: the die, the card, and every drawing side by side.

import { titled } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { cardFace, dieFace } from "./card.js";
import { chainRow, foulWords, linksOf, replayChain, starsOf } from "./chain.js";
import { driftButton } from "./drift.js";
import { t } from "./phrases.js";
import { saveRoundPicture } from "./picture.js";
import { explanation, headline, playersOf, rulingOf } from "./verdict.js";

/** `{element, update(view)}`. With `move(move)` the table may overrule; `actions` join the buttons below. */
export function revealBoard(view, { move, actions } = {}) {
  const element = h("section", { class: "reveal stack" });
  let attempt = view.attempt;
  let row, drift;

  function makeDrift() {
    const drawings = linksOf(view, attempt).map(({ name, drawing }) => ({ name, strokes: drawing?.strokes ?? [] }));
    drift = driftButton(view.card?.symbols[view.die - 1]?.strokes ?? [], drawings);
  }

  function replay() {
    replayChain(row);
    drift?.play();
  }

  function attemptButton(n) {
    const onclick = () => {
      attempt = n;
      makeDrift();
      update(view);
      replay();
    };
    return h("button", { "data-key": `attempt-${n}`, "aria-pressed": n === attempt, onclick }, t("attempt", { n }));
  }

  function update(newer) {
    view = newer;
    row = chainRow(view, { attempt, onTap: move && (({ seat }) => overrule(view, seat, move)) });
    const hints = [view.overruled && t("tablesRuling"), move && t("tapToOverrule")].filter(Boolean);
    const hint = h("small", { class: "muted" }, hints.join(". "));
    const won = h("span", { class: "won" }, h("b", { "aria-hidden": true }, "★ "), t("stars", { n: starsOf(view) }));
    const stars = h("p", { class: "row verdict" }, starsOf(view) !== null && won, hint);
    const why = explanation(view);
    const secret = view.card && [view.rolled && dieFace(view.rolled), cardFace(view.card, { chosen: view.die })];
    fill(
      element,
      h(
        "header",
        {},
        h("div", {}, h("h1", {}, headline(view)), why && h("p", { class: "why" }, why), stars),
        drift?.element,
        secret && h("div", { class: "secret" }, secret),
      ),
      row,
      h(
        "div",
        { class: ["row centred", actions && "onward"] },
        view.attempt > 1 && [1, 2].map(attemptButton),
        h("button", { "data-key": "replay", onclick: replay }, t("replay")),
        h("button", { "data-key": "picture", onclick: () => saveRoundPicture(view, attempt) }, t("savePicture")),
        actions,
      ),
    );
  }

  makeDrift();
  update(view);
  requestAnimationFrame(() => row.isConnected && replay());
  return { element, update };
}

function overrule(view, seat, move) {
  const answer = view.answers.find((answer) => answer.seat === seat);
  const upheld = view.upheld.includes(seat);
  const suspicions = foulWords({ fouls: view.fouls.filter((foul) => foul.seat === seat).map(({ foul }) => foul) });
  const rule = (ruling) => {
    box.close();
    move(ruling);
  };
  const button = (key, ruling) => h("button", { "data-key": key, onclick: () => rule(ruling) }, t(key));
  const onPick = (symbol) => rule({ type: "correct", seat, symbol });
  const drew = view.chain.some((link) => link.seat === seat);
  const box = titled(
    t("overrule", { name: playersOf(view, view.players)[seat] }),
    answer && [h("p", {}, t("overruleHelp")), cardFace(view.card, { chosen: answer.symbol, onPick })],
    h(
      "div",
      { class: "row" },
      drew && rulingOf(view).broke_by !== seat && button("setBreak", { type: "blame", seat }),
      view.verdict !== "unbroken" && button("clearBreak", { type: "blame" }),
      view.overruled && button("refereesVerdict", { type: "blame", referee: true }),
    ),
    h("p", { class: "muted" }, [...suspicions, t("foulHelp")].join(" ")),
    h("div", {}, button(upheld ? "withdraw" : "uphold", { type: "uphold", seat, upheld: !upheld })),
  );
}
