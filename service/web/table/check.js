// The camera check, in which each player's palm is read once, and practice for one person.

import { fill, h, toast } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { palmPicture, replay, symbolPicture } from "../common/strokes.js";
import { openSounds } from "./menu.js";
import { spaceButton } from "./parts.js";
import { t } from "./phrases.js";
import { easiestCards, Rehearsal } from "./rehearsal.js";
import { call, localVoice } from "./sound.js";

const TRIES_EACH = 2;
const LEAST_DEGREES_BETWEEN_ARMS = 25;
const MARKS = { readRight: "✓", readUnsure: "?", readWrong: "✗", skipped: "–" };

function verdictOf({ recognition }, answer) {
  if (recognition.symbol !== answer) return "readWrong";
  return recognition.sure ? "readRight" : "readUnsure";
}

/** What the referee saw of the last drawing, and what to change if it went badly. */
function outcome(result, verdict) {
  const picture = palmPicture(result.recognition.strokes);
  requestAnimationFrame(() => picture.isConnected && replay(picture));
  const advice = result.trouble ? common(`trouble.${result.trouble}`) : t("drawBetter");
  const words = h("p", {}, h("strong", {}, `${MARKS[verdict]} ${t(verdict)}`), verdict !== "readRight" && advice);
  return h("div", { class: ["outcome", verdict], role: "status" }, picture, words);
}

function target(card, answer) {
  return h(
    "div",
    { class: "target", "data-card": card.id, "data-answer": answer },
    symbolPicture(card.symbols[answer - 1].strokes),
  );
}

function layout(title, rehearsal, side, ...actions) {
  return h(
    "section",
    { class: "check" },
    rehearsal.element,
    h("div", { class: "stack" }, h("h1", { class: "kicker" }, title), side, actions),
  );
}

/** The arms' bearings tell the seats apart at "3, 2, 1", provided that every one was seen and no two are alike. */
function usableBearings(bearings) {
  const apart = (a, b) => Math.abs(((a - b + 540) % 360) - 180);
  const distinct = (a, seat) =>
    a !== null && bearings.slice(0, seat).every((b) => apart(a, b) >= LEAST_DEGREES_BETWEEN_ARMS);
  return bearings.every(distinct) ? bearings : null;
}

export function checkScreen(session, { onDone, onLeave }) {
  const names = session.game.seats.map(({ name }) => name);
  const side = h("div", { class: "stack" });
  const rehearsal = new Rehearsal(session.camera, { onResult });
  const bearings = names.map(() => null);
  let card, verdicts, tries, last;
  const answer = () => (verdicts.length % card.symbols.length) + 1;

  function begin() {
    [verdicts, tries, last] = [[], 0, null];
    ask();
  }

  function ask() {
    const name = names[verdicts.length];
    const passed = verdicts.every((verdict) => verdict === "readRight");
    const words = name ? t("checkTurn", { name }) : t(passed ? "checkPassed" : "checkMixed");
    const player = (name, seat) =>
      h("li", { class: verdicts[seat], "aria-current": seat === verdicts.length }, MARKS[verdicts[seat]], " ", name);
    const again = h(
      "button",
      { "data-key": "step", onclick: name ? () => settle("skipped") : begin },
      t(name ? "skipPlayer" : "checkAgain"),
    );
    fill(
      side,
      h("ol", { class: "roll" }, names.map(player)),
      h("div", { class: "task" }, name && target(card, answer()), h("h2", {}, words)),
      last,
      h("div", {}, again),
    );
    if (name) rehearsal.ask(card, answer());
    else rehearsal.rest();
    call({ before: last && "done", text: words });
  }

  function settle(verdict) {
    verdicts.push(verdict);
    tries = 0;
    ask();
  }

  function onResult(result) {
    const verdict = verdictOf(result, answer());
    bearings[verdicts.length] = result.bearing;
    session.change({ bearings: usableBearings(bearings) });
    last = outcome(result, verdict);
    tries += 1;
    if (verdict === "readRight" || tries === TRIES_EACH) settle(verdict);
    else ask();
  }

  function byTaps() {
    session.change({ camera: "none" });
    onDone();
  }

  const actions = h(
    "div",
    { class: "row" },
    spaceButton({ onclick: onDone }, t("play")),
    h("button", { onclick: byTaps }, t("playByTaps")),
  );
  const tools = [
    h("button", { class: "quiet", onclick: () => onLeave() }, t("back")),
    h("button", { class: "quiet", onclick: () => openSounds(names) }, `♪ ${t("sounds")}`),
  ];
  const noVoice = h("p", { class: "muted small", hidden: true }, t("noVoice"));
  const element = layout(t("check"), rehearsal, side, actions, noVoice);
  easiestCards().then(
    (cards) => {
      [card] = cards;
      noVoice.hidden = Boolean(localVoice());
      if (element.isConnected) begin();
    },
    (error) => toast(error.message),
  );
  return { element, tools, close: () => rehearsal.close() };
}

export function practiceScreen(camera, onLeave) {
  const side = h("div", { class: "stack" });
  const rehearsal = new Rehearsal(camera, { onResult });
  const tally = { right: 0, tries: 0 };
  const anyOf = (count) => Math.floor(Math.random() * count);
  let cards, card, answer, last;

  function ask() {
    rehearsal.ask(card, answer);
    const score = tally.tries > 0 && h("p", { class: "muted" }, t("tally", tally));
    fill(side, h("div", { class: "task" }, target(card, answer), h("h2", {}, t("practiceTurn"))), last, score);
  }

  function askAnother() {
    if (!cards) return;
    card = cards[anyOf(cards.length)];
    answer = anyOf(card.symbols.length) + 1;
    ask();
  }

  function onResult(result) {
    const verdict = verdictOf(result, answer);
    last = outcome(result, verdict);
    tally.tries += 1;
    tally.right += verdict === "readWrong" ? 0 : 1;
    call({ before: "done", text: t(verdict) });
    if (verdict === "readWrong") ask();
    else askAnother();
  }

  easiestCards().then(
    (found) => {
      cards = found;
      askAnother();
    },
    (error) => toast(error.message),
  );
  const actions = h(
    "div",
    { class: "row" },
    spaceButton({ onclick: askAnother }, t("otherSymbol")),
    h("button", { onclick: onLeave }, t("back")),
  );
  return { element: layout(t("practice"), rehearsal, side, actions), close: () => rehearsal.close() };
}
