// The table screen, which everybody can see. It holds the host's View, so no hand.

import { keepAwake } from "../common/awake.js";
import { menu } from "../common/dialogs.js";
import { dialog, fill, fillIfChanged, h, toast } from "../common/dom.js";
import { enter } from "../common/entry.js";
import { leaveTable, nextGameButtons, TABLE_PAGES } from "../common/evening.js";
import { LiveGame } from "../common/live.js";
import { masthead } from "../common/masthead.js";
import { t as common } from "../common/phrases.js";
import { endEarly, openPlayers } from "../common/players.js";
import { dropDoublePresses } from "../common/presses.js";
import { closeSession, currentSession, forgetGame, openSession } from "../common/sessions.js";
import { firstSteps, openRules, rulesButton } from "../help/panel.js";
import { t as help } from "../help/phrases.js";
import { SMILEYS_HELP } from "../help/smileys_help.js";
import { direction, piles, seats } from "./board.js";
import { photoFinish } from "./finish.js";
import { t } from "./phrases.js";
import { handLinks, seatingScreen, setupScreen } from "./setup.js";
import { SlapCamera } from "./slap-camera.js";
import { headline, lastEvent, needLine } from "./words.js";

const main = document.querySelector("main");
const tools = h("nav", { class: "row" });
const felt = h("section", { class: "felt" });
const news = h("p", { class: "news", role: "status" });
const judging = h("div", { class: "row centred judging" });
const hands = h("div", { class: "row centred" });
const trouble = h("p", { class: "notice", role: "alert", hidden: true });
const steps = firstSteps(SMILEYS_HELP);

let offers = null;
let session = null;
let live = null;
let camera = null;
/** The photo finish on screen, if any: `{element, undecided}`. */
let finish = null;
let telling = Promise.resolve();

document.title = t("title");
document.body.prepend(masthead({}, tools));
dropDoublePresses();
document.querySelector(".brand").addEventListener("click", (event) => {
  event.preventDefault();
  goHome();
});
// The browser's Back button must not bring back a table that has left its game.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => camera && tellPhones());
enter(main, t("title")).then((offered) => {
  offers = offered;
  session = currentSession("smileys");
  if (session) showTable();
  else showSetup();
});

async function goHome() {
  if (session) await leaveTable(session);
  location.assign(TABLE_PAGES.ladon);
}

function showSetup() {
  live?.close();
  stopCamera();
  session?.change({});
  if (session) closeSession(session.game.id);
  session = live = null;
  fill(tools, rulesButton(SMILEYS_HELP));
  fill(main, steps.element, setupScreen(dealt));
}

function onGone() {
  const { id } = session.game;
  showSetup();
  forgetGame(id);
  toast(common("gameGone"));
}

function dealt(game, bots) {
  steps.seen();
  session = openSession({ kind: "smileys", game });
  showSeating(game.seats.map(({ name }, seat) => (bots.includes(seat) ? null : name)));
}

function showSeating(names, renew) {
  fill(main, seatingScreen(session.game, { names, renew, onDone: showTable }));
  showTools();
}

/** One who has left has a bot in their seat, and may still want a code to come back with. */
function seatPhones(renew) {
  const { players, bots, left } = live.view;
  const names = players.map((name, seat) => (bots.includes(seat) && !left.includes(seat) ? null : name));
  showSeating(names, renew);
}

function showTable() {
  fill(main, trouble, felt, news, hands, judging, steps.element);
  showTools();
  live ??= new LiveGame(session.game.id, session.game.host_token, { onView: follow, onGone });
  keepAwake();
}

function playNext(next) {
  live.close();
  [session, live] = [next, null];
  showTable();
}

function showTools() {
  const view = live?.view;
  if (!view || !felt.isConnected) return fill(tools);
  const tool = (key, label, onclick) => h("button", { class: "quiet", "data-key": key, onclick }, label);
  fillIfChanged(tools, [
    people().length > 1 && tool("camera", t(camera ? "cameraOff" : "cameraOn"), () => useCamera(!camera)),
    !view.paused && view.phase !== "over" && tool("pause", common("pause"), () => live.move({ type: "pause" })),
    tool("phones", common("phones"), () => seatPhones()),
    tool("menu", common("menu"), openMenu),
  ]);
}

function openMenu() {
  menu(common("menu"), [
    [common("players"), () => openPlayers(live, seatPhones)],
    [help("howToPlay"), () => openRules(SMILEYS_HELP)],
    Boolean(camera) && [t("aimCamera"), aim],
    live.view.phase !== "over" && [common("end"), () => endEarly(live)],
    [common("leave"), goHome],
  ]);
}

/** The seats that have arms. */
function people() {
  return [...live.view.players.keys()].filter((seat) => !live.view.bots.includes(seat));
}

function namesOfPeople() {
  return people().map((seat) => live.view.players[seat]);
}

function follow(view, previous) {
  if (!previous && session.filming && !camera && people().length > 1) startCamera();
  else if (!previous) tellPhones();
  if (camera && people().length < 2) stopCamera();
  else if (camera && camera.names.join() !== namesOfPeople().join()) camera.seat(namesOfPeople());
  if (view.begun) steps.seen();
  show(view, previous);
}

/**
 * Phones have a slap pad unless a working camera judges. They are told when this page's camera changes, and not at
 * each View, or two table screens would contradict each other for ever.
 */
function tellPhones() {
  trouble.textContent = camera?.trouble ?? "";
  trouble.hidden = !camera?.trouble;
  telling = telling.then(() => {
    const judges = Boolean(camera) && !camera.trouble && !document.hidden;
    const view = live?.view;
    if (view && view.phase !== "over" && view.by_camera !== judges)
      return live.move({ type: "judge", by_camera: judges });
  });
}

function status(view) {
  const block = (title, ...rest) => h("div", { class: "status" }, h("h1", {}, title), rest);
  if (view.phase === "over") return block(headline(view));
  if (view.paused) return block(common("paused"));
  if (view.phase === "slap") return block(t(view.by_camera ? "slapPile" : "slapPhones"), direction(view));
  return block(headline(view), needLine(view), direction(view));
}

function choices(view) {
  const button = (key, onclick, kind) => h("button", { class: kind, "data-key": key, onclick }, common(key));
  if (view.phase === "over") return [nextGameButtons(session, view, playNext), button("newGame", showSetup)];
  if (view.paused) return button("resume", () => live.move({ type: "resume" }), "primary big");
  return view.phase === "slap" && hostsChoice(view.slaps, [...view.players.keys()]);
}

function show(view, previous) {
  const phase = view.paused && view.phase !== "over" ? "paused" : view.phase;
  const slapping = phase === "slap";
  Object.assign(main.dataset, { phase, version: view.version });
  showTools();
  fill(felt, seats(view), h("div", { class: "middle" }, piles(view, previous), status(view)));
  news.textContent = lastEvent(view);
  fill(judging, choices(view));
  // With no phones, this is the only way to anybody's cards.
  const names = view.players.map((name, seat) => people().includes(seat) && name);
  const links = [h("span", { class: "muted" }, t("openHand")), handLinks(session.game, names)];
  fillIfChanged(hands, !offers.lan && phase === "play" && links);

  if (slapping && (previous?.phase !== "slap" || previous.paused || previous.slaps !== view.slaps)) {
    finish?.element.close();
    camera?.watch((verdict) => judged(verdict, view.slaps));
  } else if (!slapping) {
    camera?.rest();
    if (finish?.undecided) finish.element.close();
  }
}

function hostsChoice(slap, candidates) {
  const button = (seat) =>
    h("button", { "data-key": `slowest-${seat}`, onclick: () => nameSlowest(slap, seat) }, live.view.players[seat]);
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
  const close = h("button", { class: "primary", onclick: () => element.close() }, common("close"));
  const choice = undecided && hostsChoice(slap, people());
  const element = dialog(
    t("photoFinish"),
    photoFinish(verdict, { onShown: () => undecided || element.close() }),
    h("div", { class: "row centred" }, choice, close),
  );
  finish = { element, undecided };
}

async function useCamera(filming) {
  session.change({ filming });
  if (filming) return (await startCamera()) && aim();
  stopCamera();
  if (live.view) show(live.view, null);
}

async function startCamera() {
  try {
    const opened = await SlapCamera.open(namesOfPeople(), { onLost, onTrouble: () => camera && tellPhones() });
    camera?.close();
    camera = opened;
  } catch (error) {
    toast(error.message);
    return false;
  } finally {
    tellPhones();
  }
  if (live?.view) show(live.view, null);
  return true;
}

function aim() {
  const done = h("button", { class: "primary", onclick: () => aiming.close() }, t("toTheTable"));
  const aiming = dialog(t("cameraOn"), h("p", {}, t("cameraHelp")), camera.aimingView(), done);
}

function onLost(error) {
  useCamera(false);
  toast(error.message);
}

function stopCamera() {
  camera?.close();
  camera = null;
  tellPhones();
}
