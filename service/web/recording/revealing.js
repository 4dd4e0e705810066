// @ts-check
// A recording's reveal, and what people can tell the referee about it: names, strays, the card and the die.

import { ApiError, fetchFile, request } from "../common/api.js";
import { download, fill, h, toast } from "../common/dom.js";
import { cleanName } from "../common/names.js";
import { recall, remember } from "../common/storage.js";
import { symbolPicture } from "../common/strokes.js";
import { askForPrintedCard } from "../palm/printed.js";
import { revealBoard } from "../palm/reveal.js";
import { headline } from "../palm/verdict.js";
import { t } from "./phrases.js";

/**
 * @typedef {{strokes: number[][][], start: number}} Drawing
 * @typedef {{id: string, state: string, progress: number, problem: {status: number, detail: string} | null,
 *   drawings: Drawing[], why_nothing: string | null, card: unknown, die: number | null}} Recording
 * @typedef {{card: unknown, die: number | null, players: number | null, names: string[], out: boolean[]}} Choices
 *   `names` and `out` are by drawing.
 */

const MOST_PLAYERS = 10;
const TYPING_PAUSE_MS = 400;

/** @param {number} seconds */
const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/**
 * @param {Choices} choices
 * @param {Drawing[]} drawings
 */
function asRequest({ card, die, players, names, out }, drawings) {
  const places = [...drawings.keys()];
  const kept = places.filter((place) => !out[place]);
  const named = kept.map((place, seat) => cleanName(names[place] ?? "") || t("player", { n: seat + 1 }));
  const strays = places.filter((place) => out[place]).map((place) => place + 1);
  return { card, die, players, names: kept.length > MOST_PLAYERS ? [] : named, leave_out: strays };
}

/**
 * @param {Recording} recording
 * @param {HTMLElement} another
 */
export function revealScreen({ id, drawings, card, die }, another) {
  const path = `/v1/recordings/${id}/reveal`;
  /** @type {Choices} */
  const choices = recall(`recording.${id}`, { card, die, players: null, names: [], out: [] }, "sessionStorage");
  const board = h("div", {});
  let asked = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let typing;

  /** @param {Partial<Choices>} changed */
  async function reveal(changed = {}) {
    remember(`recording.${id}`, Object.assign(choices, changed), "sessionStorage");
    cardButton.textContent = t(choices.card ? "otherCard" : "addCard");
    noCardButton.hidden = !choices.card;
    const [turn, json] = [++asked, asRequest(choices, drawings)];
    if (json.leave_out.length === drawings.length) return fill(board, h("p", { class: "notice" }, t("allLeftOut")));
    try {
      const round = await request("POST", path, { json });
      const actions = animationButton({ ...json, picture: "gif", caption: headline(round) });
      if (turn === asked) fill(board, revealBoard(round, { actions }).element);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (turn === asked) fill(board, h("p", { class: "notice", role: "alert" }, error.message));
    }
  }

  /** @param {object} json */
  function animationButton(json) {
    const onclick = async () => {
      button.disabled = true;
      await fetchFile(path, { json }).then(
        (file) => download("ladon-round.gif", file),
        (error) => toast(error.message),
      );
      button.disabled = false;
    };
    const button = h("button", { onclick }, t("saveAnimation"));
    return button;
  }

  /** @type {(drawing: Drawing, place: number) => HTMLElement} */
  function drawingItem({ strokes, start }, place) {
    const n = place + 1;
    const words = { placeholder: t("name"), "aria-label": t("whoDrew", { n }) };
    const name = h("input", { value: choices.names[place], maxlength: 40, ...words });
    const out = h("input", { type: "checkbox", checked: choices.out[place] });
    const oninput = () => {
      [choices.names[place], choices.out[place]] = [name.value, out.checked];
      clearTimeout(typing);
      typing = setTimeout(reveal, TYPING_PAUSE_MS);
    };
    // The demo is a clip for each link, so its times say nothing.
    const picture = h("figure", {}, symbolPicture(strokes, t("drawing", { n })), !card && clock(start));
    return h("li", { oninput }, picture, name, h("label", { class: "row" }, out, t("leaveOut")));
  }

  const counts = Array.from({ length: MOST_PLAYERS }, (_, index) => (index ? index + 1 : null));
  const players = h(
    "select",
    { onchange: () => reveal({ players: counts[players.selectedIndex] }) },
    counts.map((n) => h("option", { selected: n === choices.players }, n ?? "–")),
  );
  /** @param {{card: unknown, symbol: number}} printed */
  const onReady = (printed) => reveal({ card: printed.card, die: printed.symbol });
  const cardButton = h("button", {
    class: "primary",
    onclick: () => askForPrintedCard({ maySave: true, hint: t("tapDrawn"), onReady }),
  });
  const noCardButton = h("button", { onclick: () => reveal({ card: null, die: null }) }, t("noCard"));
  const howMany = h("label", { class: "row" }, t("howMany"), players);
  reveal();
  return [
    board,
    h(
      "section",
      { class: "panel stack" },
      h("h2", {}, t("found", { n: drawings.length })),
      h("ol", { class: "found" }, drawings.map(drawingItem)),
      h("div", { class: "row" }, cardButton, noCardButton, howMany, another),
    ),
  ];
}
