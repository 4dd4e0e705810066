// A revealed round as a row of palms, one for each player in the order of play.

import { h } from "../common/dom.js";
import { palmPicture, replay, symbolPicture } from "../common/strokes.js";
import { t } from "./phrases.js";

const MOST_IN_A_ROW = 7;
const REPLAY_MS = 1100;
const WHOLE_REPLAY_MS = 6000;

/** What there is to say of each player in one attempt. Answers and the break belong to the latest attempt. */
export function linksOf(view, attempt = view.attempt) {
  const latest = attempt === view.attempt;
  return view.players.map((_, index) => {
    const seat = (view.first + index) % view.players.length;
    return {
      seat,
      name: view.players[seat],
      drawing: view.attempts[attempt - 1][index] ?? null,
      answer: (latest && view.answers.find((answer) => answer.seat === seat)) || null,
      broke: latest && index === view.broke_at,
      fouls: view.fouls.filter((foul) => foul.seat === seat && foul.attempt === attempt).map(({ foul }) => foul),
      upheld: view.upheld.includes(seat),
    };
  });
}

export function headline(view) {
  if (view.broke_at !== null) return t("brokeAt", { name: linksOf(view)[view.broke_at].name });
  const held = view.answers.every((answer) => answer.star);
  return held ? t("heldAllTheWay") : t("itWas", { n: view.die });
}

export function reading({ drawing }) {
  if (!drawing) return t("didNotDraw");
  if (drawing.symbol === null) return t("notSeen");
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

function tile(link, view, onTap) {
  const symbol = view.card.symbols[link.drawing?.symbol - 1];
  const flags = [link.broke && `✂ ${t("brokeHere")}`, ...foulWords(link).map((word) => `⚑ ${word}`)].filter(Boolean);
  const content = [
    h(
      "span",
      { class: "flags" },
      flags.map((flag) => h("span", {}, flag)),
    ),
    h("strong", { class: "name" }, link.name),
    palmPicture(link.drawing?.strokes, t("drawingBy", link)),
    h("span", { class: "reading" }, symbol && symbolPicture(symbol.strokes), reading(link)),
    answerLine(link, view),
  ];
  const face = onTap
    ? h(
        "button",
        { class: "link", "data-key": `link-${link.seat}`, title: t("overrule", link), onclick: () => onTap(link) },
        content,
      )
    : h("div", { class: "link" }, content);
  return h("li", { class: [link.broke && "broke", !symbol && "blank"], "data-seat": link.seat }, face);
}

/** With `onTap(link)` each palm is a button. */
export function chainRow(view, { attempt, onTap } = {}) {
  const players = view.players.length;
  const style = { "--columns": players > MOST_IN_A_ROW ? Math.ceil(players / 2) : players };
  const tiles = linksOf(view, attempt).map((link) => tile(link, view, onTap));
  return h("ol", { class: ["chain", players > MOST_IN_A_ROW && "two-rows"], style }, tiles);
}

/** Draw every palm's drawing again, each after the one before. */
export function replayChain(row) {
  const palms = [...row.querySelectorAll("li:not(.blank) .palm")];
  const duration = Math.min(REPLAY_MS, WHOLE_REPLAY_MS / palms.length);
  palms.forEach((palm, index) => replay(palm, { duration, delay: 400 + index * (duration + 150) }));
}
