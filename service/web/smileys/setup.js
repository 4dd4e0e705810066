// Before play: who plays, and seating their phones.

import { h, toast } from "../common/dom.js";
import { startGame } from "../common/evening.js";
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

/** `onDealt(game, bots)` gets the new game with its tokens, and the seats of its bots. */
export function setupScreen(onDealt) {
  const names = roster("smileys.players", ONE_PERSON_AND_TWO_BOTS, { legend: t("players"), bots: true });
  const onchange = () => remember("smileys.stack", stack.checked);
  const stack = h("input", { type: "checkbox", checked: recall("smileys.stack", false), onchange });
  const dealButton = h("button", { class: "primary big" }, t("deal"));

  async function deal(event) {
    event.preventDefault();
    const players = names.players();
    if (!players) return;
    const bots = [...players.keys()].filter((seat) => players[seat].bot);
    if (bots.length === players.length) return toast(t("needAPerson"));
    dealButton.disabled = true;
    try {
      const json = { game: "smileys", players: players.map(({ name }) => name), bots, stack: stack.checked };
      onDealt(await startGame(json), bots);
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
      h("div", { class: "onward" }, dealButton),
      h("a", { href: "slap.html" }, t("slapOnlyLink")),
    ),
  );
}

/** Links that open each person's hand in a tab of this browser. `names` has null for a bot. */
export function handLinks(game, names) {
  const link = ({ token }, seat) => {
    const href = `phone.html#${new URLSearchParams({ id: game.id, token })}`;
    return token && names[seat] && h("a", { class: "button", target: "_blank", href }, names[seat]);
  };
  return game.seats.map(link);
}

/** `names` has null for a bot. With `renew`, that seat gets a new code at once. */
export function seatingScreen(game, { names, renew, onDone }) {
  return h(
    "div",
    { class: "stack centred" },
    h("h1", {}, t("takeSeats")),
    seatingPanel(game, { names, renew }),
    h("div", { class: "row centred" }, h("span", { class: "muted" }, t("playHere")), handLinks(game, names)),
    h("div", { class: "onward" }, h("button", { class: "primary big", onclick: onDone }, t("toTheTable"))),
  );
}
