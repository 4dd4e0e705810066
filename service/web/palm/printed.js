// The first player enters a printed card and a real die, in secret.

import { ApiError, request } from "../common/api.js";
import { titled } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { cardFace } from "./card.js";
import { t } from "./phrases.js";
import { findCard, LONGEST_NAME, removeCard, renameCard, saveCard } from "./saved_cards.js";

/**
 * Opens a dialog, which ends with `onReady({card, symbol})`. `camera` is an open Camera to show the card to,
 * `maySave` offers to keep the card for another evening, and `hint` says which symbol to tap.
 *
 * @param {{token?: string, camera?: any, maySave: boolean, hint?: string, onReady: (printed: any) => void}} options
 */
export function askForPrintedCard({ token, camera, maySave, hint = t("tapRolled"), onReady }) {
  const body = h("div", { class: "stack" });
  const note = h("p", { class: "notice", role: "status", hidden: true });
  const box = titled(t("printedTitle"), note, body);

  function tell(text) {
    Object.assign(note, { textContent: text, hidden: !text });
  }

  async function attempt(action) {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      tell(error.message);
    }
  }

  function read(image) {
    const form = new FormData();
    form.set("image", image);
    tell(t("reading"));
    attempt(async () => confirm(await request("POST", "/v1/cards/read", { token, body: form })));
  }

  function find(typed) {
    attempt(async () => confirm(await findCard(typed, token)));
  }

  function keepForm(card) {
    const save = async (typed) => {
      const id = await saveCard(card, typed);
      tell(id ? t("savedAs", { id }) : "");
    };
    return nameForm(t("saveAs"), t("save"), (typed) => attempt(() => save(typed)));
  }

  function savedTile(card) {
    const tool = (key, change) => {
      const onclick = () => attempt(() => change(card.id).then(choose));
      return h("button", { class: "quiet", "aria-label": `${t(key)}: ${card.id}`, onclick }, t(key));
    };
    return [
      h("button", { onclick: () => confirm(card) }, cardFace(card), card.id),
      h("div", { class: "row centred" }, maySave && [tool("rename", renameCard), tool("remove", removeCard)]),
    ];
  }

  function aim() {
    const snap = h("button", { class: "primary", onclick: () => read(camera.snapshot()) }, t("snap"));
    const back = h("button", { onclick: choose }, t("otherCard"));
    fill(body, h("div", { class: "viewfinder" }, camera.preview()), h("div", { class: "row centred" }, snap, back));
    snap.focus();
  }

  async function choose() {
    const photo = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true });
    photo.addEventListener("change", () => {
      if (photo.files.length) read(photo.files[0]);
      photo.value = "";
    });
    const saved = h("div", { class: "stack" });
    tell("");
    fill(
      body,
      h(
        "div",
        { class: "row" },
        camera && h("button", { class: "primary", onclick: aim }, t("showToCamera")),
        h("button", { class: !camera && "primary", onclick: () => photo.click() }, t("takePhoto")),
        photo,
      ),
      saved,
      nameForm(t("cardId"), t("findCard"), find),
    );
    // The level exists only once a card has been saved.
    const cards = await request("GET", "/v1/cards?level=saved", { token }).catch(() => []);
    const tiles = h("div", { class: "saved-cards" }, cards.map(savedTile));
    if (cards.length) fill(saved, h("h3", {}, t("savedCards")), tiles);
  }

  /** The form outlives a tap on a symbol, and so does the name typed in it. */
  function confirm(card, symbol = null, keeping = maySave && !card.id && keepForm(card)) {
    const ready = () => {
      box.close();
      onReady({ card: card.id ?? { symbols: card.symbols }, symbol });
    };
    tell("");
    fill(
      body,
      h("p", {}, hint),
      cardFace(card, { chosen: symbol, onPick: (picked) => confirm(card, picked, keeping) }),
      h(
        "div",
        { class: "row centred" },
        h("button", { class: "primary big", disabled: !symbol, onclick: ready }, t("ready")),
        h("button", { onclick: choose }, t("otherCard")),
      ),
      keeping,
    );
  }

  choose();
  return box;
}

function nameForm(label, action, onName) {
  const input = h("input", { maxlength: LONGEST_NAME, autocomplete: "off", autocapitalize: "none" });
  const onsubmit = (event) => {
    event.preventDefault();
    onName(input.value);
  };
  return h("form", { class: "row", onsubmit }, h("label", { class: "row" }, label, input), h("button", {}, action));
}
