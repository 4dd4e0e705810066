// The secret part of a round. The screen says whose turn it is and whether the hands are in view, and nothing more.

import { h } from "../common/dom.js";
import { palmPicture } from "../common/strokes.js";
import { eyesStatus } from "../palm/eyes.js";
import { t as palm } from "../palm/phrases.js";
import { LinkCaller } from "./link_caller.js";
import { Countdown, spaceButton } from "./parts.js";
import { t } from "./phrases.js";
import { call } from "./sound.js";

/** A press this soon after the camera ended a link was meant for that link, not for the next. */
const CROSSED_MS = 1000;
const SECONDS_TO_DECIDE = 20;

let lastSkipped = null;

function ring(view) {
  const players = view.players.length;
  const step = (index) => {
    const done = index < view.links;
    const mark = done && h("span", { role: "img", "aria-label": t("linkDone") }, "✓ ");
    return h(
      "li",
      { class: done && "done", "aria-current": index === view.links },
      mark,
      view.players[(view.first + index) % players],
    );
  };
  return h(
    "ol",
    { class: "roll" },
    Array.from({ length: view.links_needed }, (_, index) => step(index)),
  );
}

function undoButton(table) {
  const onclick = () => table.move({ type: "undo" });
  return table.view.moves.includes("undo") && h("button", { "data-key": "undo", onclick }, t("undo"));
}

export function linkScreen(table) {
  const { view, afterLink } = table;
  const [drawer, receiver] = [view.players[view.drawer], view.players[view.receiver]];
  const eyes = eyesStatus();
  const byCamera = afterLink && lastSkipped !== table.previous;
  const opened = performance.now();

  function skip() {
    if (byCamera && performance.now() - opened < CROSSED_MS) return;
    lastSkipped = table.view;
    table.move({ type: "skip" });
  }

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
    h("div", { class: "row centred" }, undoButton(table), spaceButton({ onclick: skip }, t("drawn"))),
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
  if (table.session.camera !== "none") countdown.start(SECONDS_TO_DECIDE);
  call({ before: table.afterLink && "done", text: t("say.decide", { name }), instead: "decide" });
  const element = h(
    "section",
    { class: "stack centred" },
    ring(view),
    h("h1", { class: "huge" }, t("decides", { name })),
    h(
      "div",
      { class: "row centred" },
      h("button", { class: "big", onclick: () => decide(true) }, palm("again")),
      spaceButton({ onclick: () => decide(false) }, palm("enough")),
    ),
    countdown.element,
    undoButton(table),
  );
  return { element, close: () => countdown.stop() };
}
