// A revealed round as a row of palms, one for each player in the order of play.

import { h } from "../common/dom.js";
import { palmPicture, replay, symbolPicture } from "../common/strokes.js";
import { t } from "./phrases.js";
import { playersOf, rulingOf } from "./verdict.js";

const MOST_IN_A_ROW = 7;
const REPLAY_MS = 1100;
const WHOLE_REPLAY_MS = 6000;

/** What there is to say of each player in one attempt. Answers, likeness and the break belong to the latest. */
export function linksOf(view, attempt = view.attempt) {
  const latest = attempt === view.attempt;
  const chain = view.attempts[attempt - 1];
  const ruling = rulingOf(view);
  const names = playersOf(view, view.players);
  // Somebody who drew and then left is in the chain, and no longer in the ring.
  return [...new Set([...chain.map(({ seat }) => seat), ...view.ring])].map((seat, index) => ({
    seat,
    name: names[seat],
    drawing: chain[index] ?? null,
    answer: (latest && view.answers.find((answer) => answer.seat === seat)) || null,
    likeness: latest ? (view.likeness[index] ?? null) : null,
    broke: latest && seat === ruling.broke_by,
    suspect: latest && Boolean(ruling.between?.includes(seat)),
    drifted: latest && view.verdict === "drifted",
    fouls: view.fouls.filter((foul) => foul.seat === seat && foul.attempt === attempt).map(({ foul }) => foul),
    upheld: view.upheld.includes(seat),
  }));
}

/** A View has the stars of every round, and a stored round its own. */
export function starsOf({ stars }) {
  return Array.isArray(stars) ? stars.at(-1) : stars;
}

export function breakWords({ broke, suspect }) {
  return broke ? t("brokeHere") : suspect && t("perhapsHere");
}

export function likenessWords({ likeness }) {
  return likeness !== null && t("likeness", { n: Math.round(likeness * 100) });
}

export function reading({ drawing }) {
  if (!drawing) return t("didNotDraw");
  if (drawing.symbol === null) return drawing.strokes.length ? "" : t("notSeen");
  return t(drawing.sure ? "readAs" : "perhaps", { n: drawing.symbol });
}

export function foulWords({ fouls, upheld }) {
  return upheld ? [t("foulUpheld")] : fouls.map((foul) => t(`foul.${foul}`));
}

export function answerMark({ right, star }) {
  return star ? "★" : right ? "✓" : "✗";
}

function answerLine({ answer, seat }, view) {
  if (!answer) return h("span", { class: "answer muted" }, seat === view.first ? t("began") : "");
  const verdict = answer.star ? "earnedStar" : answer.right ? "right" : "wrong";
  return h(
    "span",
    { class: ["answer", verdict] },
    t("answer", { n: answer.symbol }),
    h("b", { role: "img", "aria-label": t(verdict) }, answerMark(answer)),
    answer.source === "corrected" && h("small", {}, t("corrected", { n: answer.original })),
  );
}

function likenessLine(link, view) {
  if (view.likeness.every((likeness) => likeness === null)) return null;
  const title = t(link.seat === view.chain[0].seat ? "likeTheCard" : "likeTheLast");
  const bar = h("span", { class: "bar", style: { "--share": link.likeness } });
  return h("span", { class: "likeness", title }, link.likeness !== null && [likenessWords(link), bar]);
}

function tile(link, view, onTap) {
  const symbol = view.card?.symbols[link.drawing?.symbol - 1];
  const seen = link.drawing?.strokes.length;
  const flags = [breakWords(link) && `✂ ${breakWords(link)}`, ...foulWords(link).map((word) => `⚑ ${word}`)];
  const content = [
    h(
      "span",
      { class: "flags" },
      flags.map((flag) => flag && h("span", {}, flag)),
    ),
    h("strong", { class: "name" }, link.name),
    palmPicture(link.drawing?.strokes, t("drawingBy", link)),
    h("span", { class: "reading" }, symbol && symbolPicture(symbol.strokes), reading(link)),
    likenessLine(link, view),
    answerLine(link, view),
  ];
  const face = onTap
    ? h(
        "button",
        { class: "link", "data-key": `link-${link.seat}`, title: t("overrule", link), onclick: () => onTap(link) },
        content,
      )
    : h("div", { class: "link" }, content);
  const style = { "--melted": view.ring.indexOf(link.seat) / (view.ring.length - 1) };
  const marks = [link.broke && "broke", link.suspect && "suspect", link.drifted && "drifted", !seen && "blank"];
  return h("li", { class: marks, "data-seat": link.seat, style }, face);
}

/** With `onTap(link)` each palm is a button. */
export function chainRow(view, { attempt, onTap } = {}) {
  const tiles = linksOf(view, attempt).map((link) => tile(link, view, onTap));
  const players = tiles.length;
  const style = { "--columns": players > MOST_IN_A_ROW ? Math.ceil(players / 2) : players };
  return h("ol", { class: ["chain", players > MOST_IN_A_ROW && "two-rows"], style }, tiles);
}

/** Draw every palm's drawing again, each after the one before. */
export function replayChain(row) {
  const palms = [...row.querySelectorAll("li:not(.blank) .palm")];
  const duration = Math.min(REPLAY_MS, WHOLE_REPLAY_MS / palms.length);
  palms.forEach((palm, index) => replay(palm, { duration, delay: 400 + index * (duration + 150) }));
}
