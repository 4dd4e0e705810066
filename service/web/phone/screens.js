// What a phone shows in each phase. A screen is `{element, update?(view), close?()}`.

import { fill, h } from "../common/dom.js";
import { drawingPad } from "../common/strokes.js";
import { cardFace, dieFace } from "../palm/card.js";
import { t as palm } from "../palm/phrases.js";
import { askForPrintedCard } from "../palm/printed.js";
import { revealBoard } from "../palm/reveal.js";
import { finalBoard } from "../palm/scores.js";
import { t } from "./phrases.js";

function section(...content) {
  return h("section", { class: "stack centred" }, content);
}

function message(title, detail) {
  return { element: section(h("h1", {}, title), detail && h("p", { class: "muted" }, detail)) };
}

/** Everybody's eyes are open, so the card shows only while a finger, or Space, holds it. */
function coveredCard(view) {
  const cover = () => fill(panel, t("holdToSee"));
  const uncover = () => fill(panel, cardFace(view.card, { chosen: view.die }));
  const panel = h("div", {
    class: "covered",
    role: "button",
    tabindex: 0,
    onpointerdown: ({ pointerId }) => {
      panel.setPointerCapture(pointerId);
      uncover();
    },
    onkeydown: ({ code, repeat }) => code === "Space" && !repeat && uncover(),
    oncontextmenu: (event) => event.preventDefault(),
  });
  for (const type of ["pointerup", "pointercancel", "keyup", "blur"]) panel.addEventListener(type, cover);
  cover();
  return panel;
}

function look(view, { token, move }) {
  if (!view.moves.includes("ready")) return message(t("isLooking", { name: view.players[view.first] }));
  const element = section();
  const free = view.die === "?";
  const ready = (choice) => move({ type: "ready", ...choice });
  let box = null;

  function show(symbol) {
    fill(
      element,
      h("p", { class: "muted" }, t("youAreFirst")),
      h(
        "div",
        { class: "row centred rolled" },
        dieFace(view.die),
        h("h1", {}, symbol ? palm("drawThis", { n: symbol }) : t("pickAny")),
      ),
      cardFace(view.card, { chosen: symbol, onPick: free ? show : null }),
      h("button", { class: "primary big", disabled: !symbol, onclick: () => ready(free && { symbol }) }, palm("ready")),
      h(
        "button",
        { class: "quiet", onclick: () => (box = askForPrintedCard({ token, onReady: ready })) },
        t("usePrinted"),
      ),
    );
  }

  show(free ? null : view.die);
  return { element, close: () => box?.close() };
}

function draw(view, { move }) {
  const names = { drawer: view.players[view.drawer], receiver: view.players[view.receiver] };
  if (view.seat === null) return message(palm("drawsOn", names));
  if (view.seat !== view.drawer)
    return message(t(view.seat === view.receiver ? "yourPalm" : "eyesShut"), palm("drawsOn", names));

  const onclick = () => move({ type: "draw", strokes: pad.strokes });
  const send = h("button", { class: "primary", disabled: true, onclick }, t("send"));
  const pad = drawingPad({ onChange: (strokes) => (send.disabled = !strokes.length) });
  const buttons = h("div", { class: "row centred" }, h("button", { onclick: pad.clear }, t("clear")), send);
  return {
    element: section(
      h("h1", {}, t("yourTurn", names)),
      view.card && (view.attempt > 1 ? coveredCard(view) : cardFace(view.card, { chosen: view.die })),
      h("details", {}, h("summary", {}, t("trace")), h("div", { class: "stack" }, pad.element, buttons)),
      view.moves.includes("undo") && h("button", { onclick: () => move({ type: "undo" }) }, palm("undoAttempt")),
    ),
  };
}

function decide(view, { move }) {
  if (!view.moves.includes("decide")) return message(t("isDeciding", { name: view.players[view.first] }));
  const choose = (again) => () => move({ type: "decide", again });
  return {
    element: section(
      h("h1", {}, palm("cameBack")),
      coveredCard(view),
      h("button", { class: "primary big", onclick: choose(false) }, palm("enough")),
      h("button", { onclick: choose(true) }, palm("again")),
    ),
  };
}

function guess(view, { move }) {
  const element = section();
  if (!view.waiting.includes(view.seat)) {
    const update = ({ waiting, players }) =>
      fill(
        element,
        h("h1", {}, view.guess ? t("youAnswered", { n: view.guess }) : t("othersAnswer")),
        cardFace(view.card, { chosen: view.guess }),
        h("p", { class: "muted" }, t("waitingFor", { names: waiting.map((seat) => players[seat]).join(", ") })),
      );
    update(view);
    return { element, update };
  }

  // Everyone answers at once, so an answer names no version.
  const show = (symbol) =>
    fill(
      element,
      h("h1", {}, palm("whichSymbol")),
      cardFace(view.card, { chosen: symbol, onPick: show }),
      h(
        "button",
        { class: "primary big", disabled: !symbol, onclick: () => move({ type: "guess", symbol, version: undefined }) },
        t("confirmAnswer"),
      ),
    );
  show(null);
  return { element };
}

const SCREENS = {
  look,
  draw,
  decide,
  guess,
  reveal: (view) => revealBoard(view),
  over: (view) => ({ element: finalBoard(view, h("p", { class: "muted" }, t("staySeated"))) }),
};

export function screenFor(view, phone) {
  const sitsOut = view.seat !== null && !view.ring.includes(view.seat) && !["reveal", "over"].includes(view.phase);
  if (sitsOut) return message(t("sittingOut"));
  return SCREENS[view.phase](view, phone);
}
