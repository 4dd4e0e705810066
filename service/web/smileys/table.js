// The table screen, which everybody can see. It holds the host's View, so no hand.

import { keepAwake } from "../common/camera.js";
import { dialog, fill, h, toast } from "../common/dom.js";
import { LiveGame } from "../common/live.js";
import { masthead } from "../common/masthead.js";
import { recall, remember } from "../common/storage.js";
import { direction, piles, seats } from "./board.js";
import { photoFinish } from "./finish.js";
import { t } from "./phrases.js";
import { seatingScreen, setupScreen } from "./setup.js";
import { SlapCamera } from "./slap-camera.js";
import { headline, lastEvent, needLine } from "./words.js";

const main = document.querySelector("main");
const tools = h("nav", { class: "row" });
const felt = h("section", { class: "felt" });
const news = h("p", { class: "news", role: "status" });
const judging = h("div", { class: "row centred judging" });

let game = recall("smileys.game");
let live = null;
let camera = null;
/** The photo finish on screen, if any: `{element, undecided}`. */
let finish = null;

document.title = t("title");
document.body.prepend(masthead({}, tools));
if (game) showTable();
else showSetup();

function showSetup() {
  live?.close();
  stopCamera();
  game = live = null;
  remember("smileys.game", null);
  fill(tools);
  fill(main, setupScreen(dealt));
}

function dealt(created) {
  game = created;
  remember("smileys.game", game);
  showSeating();
}

function showSeating() {
  fill(tools);
  fill(main, seatingScreen(game, showTable));
}

function showTable() {
  fill(main, felt, news, judging);
  showTools();
  if (live) return;
  live = new LiveGame(game.id, game.host_token, { onView: show, onGone: showSetup });
  keepAwake();
}

function showTools() {
  const tool = (key, onclick) => h("button", { class: "quiet", "data-key": key, onclick }, t(key));
  fill(
    tools,
    people().length > 1 && (camera ? tool("cameraOff", turnCameraOff) : tool("cameraOn", startCamera)),
    tool("seats", showSeating),
    tool("newGame", leave),
  );
}

/** The seats that have arms. */
function people() {
  return [...game.seats.keys()].filter((seat) => game.seats[seat].token);
}

function leave() {
  if (live.view?.phase === "over" || confirm(t("leaveGame"))) showSetup();
}

function show(view, previous) {
  Object.assign(main.dataset, { phase: view.phase, version: view.version });
  const slapping = view.phase === "slap";
  const status = h(
    "div",
    { class: "status" },
    h("h1", {}, slapping ? t(camera ? "slapPile" : "slapPhones") : headline(view)),
    !slapping && needLine(view),
    view.phase === "over" ? h("button", { class: "primary big", onclick: showSetup }, t("newGame")) : direction(view),
  );
  fill(felt, seats(view), h("div", { class: "middle" }, piles(view, previous), status));
  news.textContent = lastEvent(view);
  fill(judging, slapping && hostsChoice(view.slaps, [...view.players.keys()]));

  if (slapping && (previous?.phase !== "slap" || previous.slaps !== view.slaps)) {
    finish?.element.close();
    camera?.watch((verdict) => judged(verdict, view.slaps));
  } else if (!slapping) {
    camera?.rest();
    if (finish?.undecided) finish.element.close();
  }
}

function hostsChoice(slap, candidates) {
  const button = (seat) =>
    h("button", { "data-key": `slowest-${seat}`, onclick: () => nameSlowest(slap, seat) }, game.seats[seat].name);
  return [h("span", { class: "muted" }, t("whoWasLast")), candidates.map(button)];
}

/** Bots and calls move the game on during a slap, so a verdict that was overtaken is sent again while its slap lasts. */
async function nameSlowest(slap, seat) {
  while (live?.view.phase === "slap" && live.view.slaps === slap) {
    const { version } = live.view;
    if ((await live.move({ type: "slowest", seat, version })) || live?.view.version === version) return;
  }
}

function judged(verdict, slap) {
  const undecided = verdict.slowest === null;
  // While a hand is missing the camera goes on watching, and a later verdict replaces this one.
  if (verdict.reason !== "missing_hands") camera.rest();
  if (!undecided) nameSlowest(slap, people()[verdict.slowest]);
  finish?.element.close();
  const close = h("button", { class: "primary", onclick: () => element.close() }, t("close"));
  const choice = undecided && hostsChoice(slap, people());
  const element = dialog(
    t("photoFinish"),
    photoFinish(verdict, { onShown: () => undecided || element.close() }),
    h("div", { class: "row centred" }, choice, close),
  );
  finish = { element, undecided };
}

async function startCamera() {
  const names = people().map((seat) => game.seats[seat].name);
  try {
    const opened = await SlapCamera.open(names, { onLost });
    stopCamera();
    camera = opened;
  } catch (error) {
    return toast(error.message);
  }
  const done = h("button", { class: "primary", onclick: () => aiming.close() }, t("toTheTable"));
  const aiming = dialog(t("cameraOn"), h("p", {}, t("cameraHelp")), camera.aimingView(), done);
  showTools();
  if (live.view) show(live.view, null);
}

function onLost(error) {
  turnCameraOff();
  toast(error.message);
}

function turnCameraOff() {
  stopCamera();
  showTools();
  if (live.view) show(live.view, null);
}

function stopCamera() {
  camera?.close();
  camera = null;
}
