// The first player enters a printed card and a real die, in secret.

import { request } from "../common/api.js";
import { dialog, fill, h } from "../common/dom.js";
import { cardFace } from "./card.js";
import { t } from "./phrases.js";

const UNREADABLE = [415, 422];

/**
 * Opens a dialog, which ends with `onReady({card, symbol})`. `camera` is an open Camera to show the card to,
 * and `maySave` offers to keep the card for another evening.
 */
export function askForPrintedCard({ token, camera, maySave, onReady }) {
  const body = h("div", { class: "stack" });
  const note = h("p", { class: "notice", role: "status", hidden: true });
  const close = h("button", { class: "quiet", onclick: () => box.close() }, t("close"));
  const box = dialog(
    t("printedTitle"),
    h("div", { class: "row spread" }, h("h2", {}, t("printedTitle")), close),
    body,
    note,
  );

  function tell(text) {
    Object.assign(note, { textContent: text, hidden: !text });
  }

  async function read(image) {
    const form = new FormData();
    form.set("image", image);
    tell(t("reading"));
    try {
      confirm(await request("POST", "/v1/cards/read", { token, body: form }));
    } catch (error) {
      tell(UNREADABLE.includes(error.status) ? `${t("unreadCard")} (${error.message})` : error.message);
    }
  }

  async function find(id) {
    try {
      confirm(await request("GET", `/v1/cards/${encodeURIComponent(id)}`, { token }));
    } catch (error) {
      tell(error.status === 404 ? t("noSuchCard", { id }) : error.message);
    }
  }

  async function save(card, id) {
    try {
      await request("PUT", `/v1/cards/${encodeURIComponent(id)}`, { json: { symbols: card.symbols } });
      tell(t("savedAs", { id }));
    } catch (error) {
      tell(error.message);
    }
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
    const tile = (card) => h("button", { onclick: () => confirm(card) }, cardFace(card), card.id);
    if (cards.length) fill(saved, h("h3", {}, t("savedCards")), h("div", { class: "saved-cards" }, cards.map(tile)));
  }

  function confirm(card, symbol = null) {
    const ready = () => {
      box.close();
      onReady({ card: card.id ?? { symbols: card.symbols }, symbol });
    };
    tell("");
    fill(
      body,
      h("p", {}, t("tapRolled")),
      cardFace(card, { chosen: symbol, onPick: (picked) => confirm(card, picked) }),
      h(
        "div",
        { class: "row centred" },
        h("button", { class: "primary big", disabled: !symbol, onclick: ready }, t("ready")),
        h("button", { onclick: choose }, t("otherCard")),
      ),
      maySave && !card.id && nameForm(t("saveAs"), t("save"), (id) => save(card, id)),
    );
  }

  choose();
  return box;
}

function nameForm(label, action, onName) {
  const input = h("input", { required: true, maxlength: 60, autocomplete: "off", autocapitalize: "none" });
  const onsubmit = (event) => {
    event.preventDefault();
    onName(input.value.trim());
  };
  return h("form", { class: "row", onsubmit }, h("label", { class: "row" }, label, input), h("button", {}, action));
}
