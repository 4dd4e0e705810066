// The score table, the end of the game, and the scores as CSV.

import { download, h } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { t } from "./phrases.js";
import { playersOf, whereItBroke } from "./verdict.js";

/** The rounds in a line, with the stars of those that are scored. */
export function scoreStrip(view) {
  const cells = Array.from({ length: view.rounds }, (_, index) => {
    const stars = view.stars[index];
    const current = index + 1 === view.round && view.phase !== "over";
    return h("li", { class: stars !== undefined && "scored", "aria-current": current }, stars);
  });
  return h(
    "div",
    { class: "score-strip" },
    h("span", { class: "round" }, t("roundOf", view)),
    h("ol", { class: "rounds", "aria-label": t("scores") }, cells),
    h("strong", { class: "total", "aria-label": t("stars", { n: view.total }) }, h("b", {}, "★ "), view.total),
  );
}

function firstPlayer(row, view) {
  return playersOf(row, view.players)[row.first];
}

export function scoreTable(view) {
  if (!view.history.length) return h("p", { class: "muted" }, t("noRounds"));
  const cells = (tag, ...values) => values.map((value) => h(tag, {}, value));
  const line = (row) =>
    h("tr", {}, cells("td", row.round, firstPlayer(row, view), whereItBroke(row, view.players) ?? "–", row.stars));
  return h(
    "table",
    { class: "scores" },
    h("thead", {}, h("tr", {}, cells("th", t("round"), t("firstPlayer"), t("brokeColumn"), t("starsColumn")))),
    h("tbody", {}, view.history.map(line)),
    h("tfoot", {}, h("tr", {}, h("th", { colspan: 3 }, t("total")), h("th", {}, view.total))),
  );
}

function passers(view) {
  const rows = view.passing.map((row, seat) => ({ ...row, seat, share: row.links ? row.passed / row.links : 0 }));
  const item = (row) =>
    h(
      "li",
      { class: view.best.includes(row.seat) && "best" },
      h("strong", {}, view.players[row.seat], view.best.includes(row.seat) && h("small", {}, ` ★ ${t("best")}`)),
      h("span", {}, t("passed", row)),
      h("span", { class: "bar", style: { "--share": row.share } }),
    );
  return h("ol", { class: "passers" }, rows.sort((a, b) => b.share - a.share).map(item));
}

export function finalBoard(view, ...actions) {
  return h(
    "section",
    { class: "final" },
    h(
      "div",
      { class: "stack" },
      h("p", { class: "kicker" }, t("roundsPlayed", { n: view.history.length })),
      h(
        "h1",
        {},
        h("b", { "aria-hidden": true }, "★ "),
        t("stars", { n: view.total }),
        h("small", {}, t("outOf", { n: view.possible })),
      ),
      view.passing.some(({ links }) => links) &&
        h("div", { class: "panel stack" }, h("h2", {}, t("passing")), passers(view)),
      h("div", { class: "row onward" }, actions, saveScoresButton(view)),
    ),
    h("div", { class: "panel" }, scoreTable(view)),
  );
}

export function saveScoresButton(view) {
  const onclick = () => download("ladon-scores.csv", new Blob([scoresCsv(view)], { type: "text/csv" }));
  return h("button", { onclick }, t("saveScores"));
}

/** With a byte-order mark, and semicolons for Russian, since that is what Excel opens without asking. */
function scoresCsv(view) {
  const columns = ["round", "firstPlayer", "cardColumn", "symbolColumn", "attempts", "brokeColumn", "starsColumn"];
  const rows = [
    columns.map((column) => t(column)),
    ...view.history.map((row) => [
      row.round,
      firstPlayer(row, view),
      row.card,
      row.die,
      row.attempts,
      whereItBroke(row, view.players),
      row.stars,
    ]),
    [t("total"), null, null, null, null, null, view.total],
  ];
  const separator = language === "ru" ? ";" : ",";
  return `\ufeff${rows.map((row) => `${row.map(csvCell).join(separator)}\r\n`).join("")}`;
}

/** An apostrophe keeps a name such as =1+1 from being run as a formula. */
function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = /^\s*[=+\-@＝＋－＠]|^[\t\r\n]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
