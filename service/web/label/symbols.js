// The symbols that a gesture can be labelled as: their pictures, choosing one, and making a new one.

import { request } from "../common/api.js";
import { dialog, fill, h } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { drawingPad, symbolPicture } from "../common/strokes.js";
import { t } from "./phrases.js";
import { attempt } from "./work.js";
import { knownWriters } from "./writers.js";

const MOST_SHOWN = 300;
const MOST_COUNTED = 100_000;

/** Name to strokes. A label that is in no deck has none. */
export const symbols = new Map();
/** Name to how many gestures are confirmed as it. */
export const confirmedCounts = new Map();

/** Labels that have gestures come first, so that recording goes on with the symbols of the last sitting. */
export async function loadSymbols() {
  const [known] = await Promise.all([request("GET", "/v1/symbols"), loadCounts()]);
  for (const { name, strokes } of known) symbols.set(name, strokes);
}

export async function loadCounts() {
  const counts = await request("GET", `/v1/gestures/counts?limit=${MOST_COUNTED}`);
  confirmedCounts.clear();
  knownWriters.clear();
  for (const { name } of counts.writers) knownWriters.add(name);
  for (const { name, confirmed } of counts.labels) {
    confirmedCounts.set(name, confirmed);
    if (!symbols.has(name)) symbols.set(name, null);
  }
  return counts;
}

/** Those of the decks that people added. */
export function ownSymbols() {
  return [...symbols.keys()].filter((name) => symbols.get(name) && name.includes("/") && !name.startsWith("ladon/"));
}

/** Without the name of our own deck, which nearly every symbol has. */
export function shortName(name) {
  return name.replace(/^ladon\//, "");
}

export function pictureOf(name) {
  const strokes = symbols.get(name);
  return strokes ? symbolPicture(strokes) : h("span", { class: "symbol initial", "aria-hidden": true }, [...name][0]);
}

/** Type to filter, and Enter takes the first. A name that matches nothing exactly is offered as a new label. */
export function pickLabel() {
  return new Promise((resolve) => {
    const choose = (name) => {
      if (!symbols.has(name)) symbols.set(name, null);
      resolve(name);
      box.close();
    };
    const box = symbolDialog(t("pickLabel"), { choose, mayBeNew: true });
    box.addEventListener("close", () => resolve(null));
  });
}

/** Tick symbols in and out of the set `chosen`, until the dialog closes. */
export function pickSymbols(chosen) {
  const choose = (name) => chosen.delete(name) || chosen.add(name);
  const box = symbolDialog(t("pickSymbols"), { choose, chosen });
  return new Promise((resolve) => box.addEventListener("close", resolve));
}

function symbolDialog(title, { choose, chosen, mayBeNew }) {
  const search = h("input", {
    type: "text",
    "aria-label": t("search"),
    placeholder: t("search"),
    maxlength: 200,
    oninput: list,
  });
  const grid = h("div", { class: "symbol-grid" });

  function tile(name, caption = shortName(name)) {
    const onclick = () => {
      choose(name);
      list();
    };
    const attributes = { type: "button", class: "tile", "data-key": name, "aria-pressed": chosen?.has(name), onclick };
    return h("button", attributes, pictureOf(name), h("span", {}, caption));
  }

  function list() {
    const typed = search.value.trim();
    const names = matching(typed).slice(0, MOST_SHOWN);
    const isNew = mayBeNew && typed && !names.some((name) => formsOf(name).includes(typed.toLowerCase()));
    fill(
      grid,
      names.map((name) => tile(name)),
      isNew && tile(typed, t("newLabel", { name: typed })),
    );
  }

  function takeFirst(event) {
    event.preventDefault();
    if (search.value.trim()) grid.querySelector("button")?.click();
  }

  list();
  const close = h("button", { type: "button", onclick: () => box.close() }, t(chosen ? "done" : "cancel"));
  const box = dialog(
    title,
    h("h2", {}, title),
    h("form", { class: "row search", onsubmit: takeFirst }, search, close),
    grid,
  );
  return box;
}

function formsOf(name) {
  return [name.toLowerCase(), name.toLowerCase().split("/").at(-1)];
}

/** An exact match first, a deck's before a bare label, then those that begin so; among equals, those most used. */
function matching(typed) {
  const wanted = typed.toLowerCase();
  const rank = (name) => {
    const forms = formsOf(name);
    return forms.includes(wanted) * (symbols.get(name) ? 3 : 2) + forms.some((form) => form.startsWith(wanted));
  };
  const used = (name) => confirmedCounts.get(name) ?? 0;
  const found = [...symbols.keys()].filter((name) => name.toLowerCase().includes(wanted));
  return found.sort((a, b) => rank(b) - rank(a) || used(b) - used(a));
}

/** Draw a symbol and put it in a deck. Gives its full name, or null. */
export function makeSymbol() {
  return new Promise((resolve) => {
    const save = h("button", { class: "primary", disabled: true }, t("addToDeck"));
    const pad = drawingPad({ onChange: (strokes) => (save.disabled = !strokes.length) });
    const name = h("input", { required: true, maxlength: 80 });
    const deck = h("input", { required: true, maxlength: 80, value: recall("label.deck", t("defaultDeck")) });

    const taken = h("div", { class: "notice stack", role: "alert", hidden: true });
    for (const field of [name, deck]) field.addEventListener("input", () => (taken.hidden = true));

    async function submit(replace = false) {
      const json = {
        replace,
        deck: deck.value,
        name: name.value,
        strokes: pad.strokes.map((stroke) => stroke.map(([x, y]) => [x, y])),
      };
      const made = await request("POST", "/v1/symbols", { json }).catch((error) => {
        const { code, params } = error.problem ?? {};
        const offer = (text, action) => h("button", { type: "button", onclick: () => attempt(action) }, text);
        if (code === "symbol_name_used") {
          const redraw = offer(t("redraw"), () => submit(true));
          fill(taken, h("div", { class: "named" }, pictureOf(params.name), error.message), redraw);
        } else if (code === "deck_name_alike") {
          const useKnown = offer(t("useKnown", params), () => ((deck.value = params.name), submit()));
          fill(taken, error.message, useKnown);
        } else throw error;
        taken.hidden = false;
      });
      if (!made) return;
      remember("label.deck", deck.value);
      symbols.set(made.name, made.strokes);
      resolve(made.name);
      box.close();
    }

    const onsubmit = (event) => {
      event.preventDefault();
      attempt(() => submit());
    };
    const fields = h(
      "div",
      { class: "stack" },
      h("label", { class: "field" }, t("symbolName"), name),
      h("label", { class: "field" }, t("deck"), deck),
      h("p", { class: "muted" }, t("deckHelp")),
      taken,
      h(
        "div",
        { class: "row" },
        save,
        h("button", { type: "button", onclick: pad.clear }, t("clear")),
        h("button", { type: "button", class: "quiet", onclick: () => box.close() }, t("cancel")),
      ),
    );
    const box = dialog(
      t("newSymbol"),
      h("h2", {}, t("newSymbol")),
      h("form", { class: "halves", onsubmit }, pad.element, fields),
    );
    box.addEventListener("close", () => resolve(null));
  });
}
