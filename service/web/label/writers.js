// @ts-check
// One person, one name: where someone types "anna" and there is an "Anna", that one is offered.

import { dialog, h } from "../common/dom.js";
import { t } from "./phrases.js";

/** Everyone who has drawn, or lent a palm. @type {Set<string>} */
export const knownWriters = new Set();

/** @param {string} typed */
function namesake(typed) {
  const name = typed.trim().normalize();
  if (knownWriters.has(name)) return undefined;
  return [...knownWriters].find((known) => known.toLowerCase() === name.toLowerCase());
}

/**
 * A button to put beside a field for a name. It shows while the field holds a known name in other capitals.
 * @param {HTMLInputElement} field
 */
export function knownWriterOffer(field) {
  const onclick = () => {
    field.value = namesake(field.value) ?? field.value;
    field.dispatchEvent(new Event("input"));
  };
  const button = h("button", { type: "button", class: "known-writer", onclick });
  const render = () => {
    const name = namesake(field.value);
    button.hidden = !name;
    button.textContent = t("useKnown", { name });
  };
  field.addEventListener("input", render);
  render();
  return button;
}

/**
 * The name as typed, or the known one if they choose that. Null if they choose neither.
 * @param {string} typed
 * @returns {Promise<string | null>}
 */
export async function spellingOf(typed) {
  const name = namesake(typed);
  if (!name) return typed;
  return new Promise((resolve) => {
    /** @type {(value: string, text: string) => HTMLElement} */
    const choice = (value, text) => h("button", { onclick: () => (resolve(value), box.close()) }, text);
    const choices = [choice(name, t("useKnown", { name })), choice(typed, t("someoneElse", { name: typed }))];
    const box = dialog(t("changeWriter"), h("h2", {}, t("changeWriter")), h("div", { class: "row" }, choices));
    box.addEventListener("close", () => resolve(null));
  });
}
