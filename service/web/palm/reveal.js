// The reveal: the die, the card, and every drawing side by side.

import { dialog, fill, h } from "../common/dom.js";
import { cardFace, dieFace } from "./card.js";
import { chainRow, foulWords, headline, replayChain } from "./chain.js";
import { t } from "./phrases.js";
import { saveRoundPicture } from "./picture.js";

/** `{element, update(view)}`. With `move(move)` the table may overrule; `actions` join the buttons below. */
export function revealBoard(view, { move, actions } = {}) {
  const element = h("section", { class: "reveal stack" });
  let attempt = view.attempt;
  let row;

  function attemptButton(n) {
    const onclick = () => {
      attempt = n;
      update(view);
      replayChain(row);
    };
    return h("button", { "data-key": `attempt-${n}`, "aria-pressed": n === attempt, onclick }, t("attempt", { n }));
  }

  function update(newer) {
    view = newer;
    row = chainRow(view, { attempt, onTap: move && (({ seat }) => overrule(view, seat, move)) });
    const hint = move && h("small", { class: "muted" }, t("tapToOverrule"));
    const won = h(
      "span",
      { class: "won" },
      h("b", { "aria-hidden": true }, "★ "),
      t("stars", { n: view.stars.at(-1) }),
    );
    const stars = h("p", { class: "row verdict" }, won, hint);
    fill(
      element,
      h(
        "header",
        {},
        h("div", {}, h("h1", {}, headline(view)), stars),
        h("div", { class: "secret" }, dieFace(view.rolled), cardFace(view.card, { chosen: view.die })),
      ),
      row,
      h(
        "div",
        { class: "row centred" },
        view.attempt > 1 && [1, 2].map(attemptButton),
        h("button", { "data-key": "replay", onclick: () => replayChain(row) }, t("replay")),
        h("button", { "data-key": "picture", onclick: () => saveRoundPicture(view, attempt) }, t("savePicture")),
        actions,
      ),
    );
  }

  update(view);
  requestAnimationFrame(() => row.isConnected && replayChain(row));
  return { element, update };
}

function overrule(view, seat, move) {
  const answer = view.answers.find((answer) => answer.seat === seat);
  const upheld = view.upheld.includes(seat);
  const suspicions = foulWords({ fouls: view.fouls.filter((foul) => foul.seat === seat).map(({ foul }) => foul) });
  const title = t("overrule", { name: view.players[seat] });
  const rule = (ruling) => {
    box.close();
    move({ ...ruling, seat });
  };
  const box = dialog(
    title,
    h(
      "div",
      { class: "row spread" },
      h("h2", {}, title),
      h("button", { class: "quiet", onclick: () => box.close() }, t("close")),
    ),
    answer && h("p", {}, t("overruleHelp")),
    answer && cardFace(view.card, { chosen: answer.symbol, onPick: (symbol) => rule({ type: "correct", symbol }) }),
    h("p", { class: "muted" }, [...suspicions, t("foulHelp")].join(" ")),
    h(
      "div",
      {},
      h("button", { onclick: () => rule({ type: "uphold", upheld: !upheld }) }, t(upheld ? "withdraw" : "uphold")),
    ),
  );
}
