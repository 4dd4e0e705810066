// A player's phone, or a phone that is only the table's camera.

import { fill, h } from "../common/dom.js";
import { LiveGame } from "../common/live.js";
import { masthead } from "../common/masthead.js";
import { mySeat } from "../common/seating.js";
import { scoreStrip } from "../palm/scores.js";
import { PhoneCamera } from "./camera.js";
import { t } from "./phrases.js";
import { screenFor } from "./screens.js";

const main = document.querySelector("main");

function showNoSeat() {
  document.body.classList.remove("night");
  fill(main, h("section", { class: "stack centred" }, h("h1", {}, t("noSeat")), h("p", {}, t("askForCode"))));
}

function play(seat) {
  const status = h("div", { class: "whose row spread" });
  const stage = h("div", { class: "stage" });
  const camera = new PhoneCamera(seat);
  let screen = null;
  let step = null;

  function onView(view) {
    const name = view.seat === null ? t("tableCamera") : view.players[view.seat];
    fill(status, h("strong", { class: "name" }, name), scoreStrip(view));
    document.body.classList.toggle("night", ["draw", "decide"].includes(view.phase));
    Object.assign(main.dataset, { phase: view.phase, round: view.round });
    camera.follow(view);
    const now = [view.phase, view.round, view.attempt, view.links, view.guess].join();
    if (now === step) return screen.update?.(view);
    step = now;
    screen?.close?.();
    screen = screenFor(view, { token: seat.token, move: (move) => live.move(move) });
    fill(stage, screen.element);
    if (view.seat !== null && view.moves.length && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
  }

  function onGone() {
    camera.close();
    showNoSeat();
  }

  const live = new LiveGame(seat.id, seat.token, { onView, onGone });
  fill(main, status, stage, camera.element);
}

document.body.prepend(masthead({ home: false }));
const seat = mySeat();
if (seat?.game === "ladon") play(seat);
else showNoSeat();
