// A player's own page: their hand, and enough of the table to play without looking up.

import { sendMove } from "../common/api.js";
import { dialog, fill, fillIfChanged, h, toast } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { PhoneSeat } from "../common/phone_seat.js";
import { t as common } from "../common/phrases.js";
import { dropDoublePresses, settle } from "../common/presses.js";
import { firstSteps, rulesButton } from "../help/panel.js";
import { SMILEYS_HELP } from "../help/smileys_help.js";
import { direction, piles, seats } from "./board.js";
import { cardName, cardPicture, suit } from "./cards.js";
import { COLOURS } from "./faces.js";
import { t } from "./phrases.js";
import { headline, lastEvent, needLine, refusal } from "./words.js";

const main = document.querySelector("main");
const board = h("section", { class: "board" });
const news = h("p", { class: "news", role: "status" });
const actions = h("div", { class: "actions" });
const hand = h("ul", { class: "hand", "aria-label": t("yourHand") });
const slapPad = h("button", { class: "slap-pad", hidden: true, onpointerdown: slap, onclick: slap });
// The pad may be gone before the hand lifts, and the tap must not fall through to a card.
slapPad.addEventListener("touchend", (event) => event.preventDefault());
const owner = h("strong", { class: "owner" });
const foot = h("div", { class: "row centred" });
const steps = firstSteps(SMILEYS_HELP);
let slapsSent = 0;

document.title = t("title");
document.body.prepend(masthead({ home: false }, owner, rulesButton(SMILEYS_HELP)));
dropDoublePresses();
const phone = new PhoneSeat("smileys", { onView: show, onGone: (why) => fill(main, why) });

function show(view, previous) {
  const interruption = phone.interruption(view);
  Object.assign(main.dataset, { phase: view.paused ? "paused" : view.phase, version: view.version });
  owner.textContent = view.players[view.seat];
  if (!previous) slapsSent = 0;
  if (interruption) return fillIfChanged(main, interruption);
  if (!board.isConnected) fill(main, board, news, hand, steps.element, foot, slapPad, actions);
  if (view.phase === "over") steps.seen();
  if (view.phase === "slap" && previous?.phase !== "slap" && navigator.userActivation?.hasBeenActive)
    navigator.vibrate?.(80);
  const myTurn = view.phase === "play" && view.turn === view.seat;
  const status = h(
    "div",
    { class: "status" },
    h("h1", { class: (myTurn || view.phase === "slap") && "mine" }, headline(view)),
    needLine(view),
    direction(view),
  );
  fill(board, seats(view), piles(view, previous), status);
  news.textContent = lastEvent(view);
  refill(actions, buttons(view));
  refill(
    hand,
    sorted(view.hand).map((card) => handCard(card, view.playable.includes(card.id), myTurn)),
  );
  fillIfChanged(foot, phone.leaveButton(view));
  showSlapPad(view);
}

/** When a button's place goes to another, a finger that was already on its way must not press that one. */
function refill(parent, children) {
  const keys = () => [...parent.querySelectorAll("button")].map(({ dataset }) => dataset.key);
  const before = keys();
  fillIfChanged(parent, children);
  const after = keys();
  if (after.length && before.some((key, place) => key !== after[place])) settle(parent);
}

function buttons(view) {
  const button = (key, label, onclick) => h("button", { class: "primary", "data-key": key, onclick }, label);
  // A draw names its version, so that a double tap cannot take a second turn.
  const draw = () => send({ type: "draw", version: phone.live.view.version });
  const catcher = (seat) =>
    button(`catch-${seat}`, t("catch", { name: view.players[seat] }), () => send({ type: "catch", seat }));
  const silent = [...view.players.keys()].filter(
    (seat) => seat !== view.seat && view.counts[seat] === 1 && !view.called.includes(seat),
  );
  return [
    view.moves.includes("draw") && button("draw", t("draw", { n: view.penalty || 1 }), draw),
    view.moves.includes("last") && button("last", t("last"), () => send({ type: "last" })),
    view.moves.includes("catch") && silent.map(catcher),
  ];
}

function sorted(cards) {
  const rank = (card) => (card.kind === "number" ? COLOURS.indexOf(card.colours[0]) : COLOURS.length);
  return [...cards].sort((a, b) => rank(a) - rank(b) || a.id.localeCompare(b.id));
}

/** A card that does not go can still be tapped: the rules then say why not. */
function handCard(card, goes, myTurn) {
  const play = () => (goes && card.kind === "joker" ? pickColour(card) : send({ type: "play", card: card.id }));
  const label = goes ? `${cardName(card)}, ${t("goes")}` : cardName(card);
  const state = goes ? "goes" : myTurn && "dimmed";
  return h("li", {}, h("button", { class: state, "data-key": card.id, onclick: play }, cardPicture(card, label)));
}

function pickColour(joker) {
  const pick = (colour) => {
    picker.close();
    send({ type: "play", card: joker.id, colour });
  };
  const picker = dialog(
    t("pickColour"),
    h("h2", {}, t("pickColour")),
    h(
      "div",
      { class: "colours" },
      COLOURS.map((colour) => h("button", { class: "big", onclick: () => pick(colour) }, suit(colour))),
    ),
    h("button", { class: "quiet", onclick: () => picker.close() }, common("cancel")),
  );
}

function showSlapPad(view) {
  const wasHidden = slapPad.hidden;
  slapPad.hidden = view.by_camera || !view.moves.includes("slap");
  if (slapPad.hidden) return;
  fill(slapPad, cardPicture(view.top), t("slap"));
  if (wasHidden) slapPad.focus();
}

/** A slap counts from the touch and not the release, and a palm touches in many places at once. */
async function slap() {
  if (slapsSent === phone.live.view.slaps) return;
  slapsSent = phone.live.view.slaps;
  if (!(await send({ type: "slap" }))) slapsSent = 0;
}

async function send(move) {
  try {
    await sendMove(phone.seat.id, phone.seat.token, move);
    return true;
  } catch (error) {
    if (error.status === undefined) throw error;
    if (error.problem.code !== "stale") toast(refusal(error));
    return false;
  }
}
