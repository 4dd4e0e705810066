// A player's phone, or a phone that is only the table's camera.

import { fill, h } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { PhoneSeat } from "../common/phone_seat.js";
import { t as common } from "../common/phrases.js";
import { dropDoublePresses, settle } from "../common/presses.js";
import { PALM_HELP } from "../help/palm_help.js";
import { firstSteps, rulesButton } from "../help/panel.js";
import { scoreStrip } from "../palm/scores.js";
import { PhoneCamera } from "./camera.js";
import { t } from "./phrases.js";
import { screenFor } from "./screens.js";

const main = document.querySelector("main");
const status = h("div", { class: "whose row spread" });
const stage = h("div", { class: "stage" });
const foot = h("div", { class: "row centred" });
const steps = firstSteps(PALM_HELP);
let camera = null;
let screen = null;
let step = null;

function onView(view, previous) {
  if (!previous) {
    camera ??= new PhoneCamera(phone.seat);
    camera.moveTo(phone.seat);
    fill(main, status, stage, steps.element, camera.element, foot);
  }
  if (view.phase !== "look") steps.seen();
  const name = view.seat === null ? t("tableCamera") : view.players[view.seat];
  const interruption = phone.interruption(view);
  fill(status, h("strong", { class: "name" }, name), scoreStrip(view));
  document.body.classList.toggle("night", ["draw", "decide"].includes(view.phase));
  Object.assign(main.dataset, { phase: view.paused ? "paused" : view.phase, round: view.round });
  camera.follow(view);
  const turn = [view.phase, view.round, view.attempt, view.links, view.guess, view.ring, view.players];
  const now = JSON.stringify([phone.seat.id, interruption?.textContent, turn]);
  if (now === step) return screen.update?.(view);
  step = now;
  screen?.close?.();
  if (stage.querySelector("button")) settle(stage);
  screen = interruption ? { element: interruption } : screenFor(view, { token: phone.seat.token, move });
  fill(stage, screen.element);
  fill(foot, !interruption && phone.leaveButton(view));
  if (view.seat !== null && view.moves.length && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(120);
}

/** It names the version on the screen, so a double tap counts once. */
function move(wanted) {
  return phone.live.move({ version: phone.live.view.version, ...wanted });
}

function onGone(why) {
  camera?.close();
  screen?.close?.();
  document.body.classList.remove("night");
  main.dataset.phase = "gone";
  fill(main, why);
}

document.title = common("brand");
document.body.prepend(masthead({ home: false }, rulesButton(PALM_HELP)));
dropDoublePresses();
const phone = new PhoneSeat("ladon", { onView, onGone });
