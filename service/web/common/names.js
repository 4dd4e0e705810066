// @ts-check
// Players' names, as people type and paste them.

import { toast } from "./dom.js";
import { t } from "./phrases.js";

/**
 * A name pasted from a spreadsheet brings tabs and line breaks, and a cut one may end in half a character.
 * @param {string} typed
 */
export function cleanName(typed) {
  return typed
    .replace(/[\p{Cc}\p{Cs}\s]+/gu, " ")
    .trim()
    .normalize();
}

/**
 * The place of the first name that an earlier one has too, or -1. The voice cannot tell capitals apart.
 * @param {string[]} names
 */
export function repeatedName(names) {
  const spoken = names.map((name) => cleanName(name).toLowerCase());
  return spoken.findIndex((name, place) => spoken.indexOf(name) < place);
}

/**
 * True if the names differ. If not, it says so and puts the cursor in the second one.
 * @param {string[]} names
 * @param {Element} list Holds an input for each name.
 */
export function namesDiffer(names, list) {
  const place = repeatedName(names);
  if (place < 0) return true;
  toast(t("sameName", { name: names[place] }));
  list.querySelectorAll("input")[place].focus();
  return false;
}

/**
 * For a list's keydown: Enter goes on to the next name, and after the last to the form's own button.
 * @param {KeyboardEvent & {target: HTMLElement, currentTarget: HTMLElement}} event
 */
export function enterMovesOn(event) {
  const inputs = [...event.currentTarget.querySelectorAll("input")];
  const place = inputs.findIndex((input) => input === event.target);
  if (event.key !== "Enter" || event.isComposing || place < 0) return;
  event.preventDefault();
  const next = inputs[place + 1] ?? inputs[place].form?.querySelector("button.primary");
  if (!event.repeat) next?.focus();
}
