// The secret part of a round. The screen says whose turn it is and whether the hands are in view, and nothing more.

import { h } from "../common/dom.js";
import { palmPicture } from "../common/strokes.js";
import { eyesStatus } from "../palm/eyes.js";
import { t as palm } from "../palm/phrases.js";
import { LinkCaller } from "./link_caller.js";
import { Countdown, spaceButton } from "./parts.js";
import { t } from "./phrases.js";
import { call } from "./sound.js";

const SECONDS_TO_DECIDE = 20;

function ring(view) {
  const drawers = view.attempt > 1 ? view.ring.slice(0, -1) : view.ring;
  const now = view.drawer === null ? drawers.length : drawers.indexOf(view.drawer);
  const step = (seat, index) => {
    const done = index < now;
    const mark = done && h("span", { role: "img", "aria-label": t("linkDone") }, "✓ ");
    return h("li", { class: done && "done", "aria-current": index === now }, mark, view.players[seat]);
  };
  return h("ol", { class: "roll" }, drawers.map(step));
}

function undoButton(table) {
  const { moves, links } = table.view;
  const onclick = () => table.move({ type: "undo" });
  const label = links ? t("undo") : palm("undoAttempt");
  return moves.includes("undo") && h("button", { "data-key": "undo", onclick }, label);
}

export function linkScreen(table) {
  const { view, afterLink } = table;
  const [drawer, receiver] = [view.players[view.drawer], view.players[view.receiver]];
  const eyes = eyesStatus();
  const skip = () => table.move({ type: "skip" });
  const question = h(
    "div",
    { class: "notice row centred", role: "alert", hidden: true },
    h("p", {}, h("strong", {}, t("nothingSeen", { name: drawer })), " ", t("neverAgain")),
    h("button", { onclick: () => caller.keepWaiting() }, t("keepWaiting")),
  );
  const caller = new LinkCaller(view, { afterLink, onAsk: (asking) => (question.hidden = !asking) });
  const person = (name, role) => h("span", { class: "person" }, name, h("small", {}, t(role)));
  const element = h(
    "section",
    { class: "stack centred" },
    view.attempt > 1 && h("p", { class: "kicker" }, palm("secondAttempt")),
    ring(view),
    h(
      "h1",
      { class: "turn huge", "aria-label": palm("drawsOn", { drawer, receiver }) },
      person(drawer, "draws"),
      h("span", { class: "towards" }, palmPicture()),
      person(receiver, "holdsPalm"),
    ),
    eyes.element,
    question,
    h("div", { class: "row centred onward" }, undoButton(table), spaceButton({ onclick: skip }, t("drawn"))),
  );

  function hear(report) {
    eyes.show(report);
    caller.hear(report);
    element.dataset.eyes = eyes.element.dataset.state;
  }

  return { element, hear, close: () => caller.close() };
}

/** With a camera the table's hands are free, so silence means no second attempt. */
export function decideScreen(table) {
  const { view } = table;
  const name = view.players[view.first];
  const decide = (again) => table.moveAsFirst({ type: "decide", again });
  const countdown = new Countdown("answersIn", () => decide(false));
  let counting = false;
  call({ before: table.afterLink && "done", text: t("say.decide", { name }), instead: "decide" });
  const element = h(
    "section",
    { class: "stack centred" },
    ring(view),
    h("h1", { class: "huge" }, t("decides", { name })),
    h(
      "div",
      { class: "row centred onward" },
      h("button", { class: "big", onclick: () => decide(true) }, palm("again")),
      spaceButton({ onclick: () => decide(false) }, palm("enough")),
    ),
    countdown.element,
    undoButton(table),
  );

  /** A camera that was chosen may have been refused or unplugged, or be a phone that never came. */
  function hear({ can_count: hasCamera = false }) {
    if (hasCamera === counting) return;
    counting = hasCamera;
    if (counting) countdown.start(SECONDS_TO_DECIDE);
    else countdown.stop();
  }

  return { element, hear, close: () => countdown.stop() };
}
