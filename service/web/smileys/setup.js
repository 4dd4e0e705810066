// Before play: who plays, and seating their phones.

import { request } from "../common/api.js";
import { h, toast } from "../common/dom.js";
import { seatingPanel } from "../common/seating.js";
import { recall, remember } from "../common/storage.js";
import { cardPicture } from "./cards.js";
import { t } from "./phrases.js";
import { roster } from "./roster.js";

const ONE_PERSON_AND_TWO_BOTS = [false, true, true].map((bot) => ({ name: "", bot }));
const SHOWCASE = [
  { kind: "number", colours: ["red"], number: 7 },
  { kind: "number", colours: ["blue"], number: 4 },
  { kind: "number", colours: ["green"], number: 8 },
  { kind: "funny", colours: [] },
  { kind: "number", colours: ["yellow"], number: 6 },
];

export function hero(title, words) {
  const cards = SHOWCASE.map((card, index) => h("span", { style: { "--place": index - 2 } }, cardPicture(card)));
  return h(
    "header",
    { class: "hero stack centred" },
    h("div", { class: "showcase", "aria-hidden": true }, cards),
    h("h1", {}, title),
    h("p", { class: "muted" }, words),
  );
}

/** `onDealt(game)` gets the reply to POST /v1/games, in which bots have no token. */
export function setupScreen(onDealt) {
  const names = roster(recall("smileys.players", ONE_PERSON_AND_TWO_BOTS), { legend: t("players"), bots: true });
  const stack = h("input", { type: "checkbox" });
  const dealButton = h("button", { class: "primary big" }, t("deal"));

  async function deal(event) {
    event.preventDefault();
    const players = names.players();
    const bots = [...players.keys()].filter((seat) => players[seat].bot);
    if (bots.length === players.length) return toast(t("needAPerson"));
    remember("smileys.players", names.typed());
    dealButton.disabled = true;
    try {
      const json = { game: "smileys", players: players.map(({ name }) => name), bots, stack: stack.checked };
      const game = await request("POST", "/v1/games", { json });
      onDealt({
        ...game,
        seats: game.seats.map(({ name, token }, seat) => ({ name, token: bots.includes(seat) ? null : token })),
      });
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    }
    dealButton.disabled = false;
  }

  return h(
    "div",
    { class: "setup" },
    hero(t("title"), t("tagline")),
    h(
      "form",
      { class: "panel stack", onsubmit: deal },
      names.element,
      h("label", { class: "choice" }, stack, h("span", {}, t("stack"), h("small", {}, t("stackHelp")))),
      dealButton,
      h("a", { href: "slap.html" }, t("slapOnlyLink")),
    ),
  );
}

export function seatingScreen(game, onDone) {
  const link = ({ name, token }) =>
    token &&
    h(
      "a",
      { class: "button", target: "_blank", href: `phone.html#${new URLSearchParams({ id: game.id, token })}` },
      name,
    );
  return h(
    "div",
    { class: "stack centred" },
    h("h1", {}, t("takeSeats")),
    seatingPanel(game),
    h("div", { class: "row centred" }, h("span", { class: "muted" }, t("playHere")), game.seats.map(link)),
    h("button", { class: "primary big", onclick: onDone }, t("toTheTable")),
  );
}
