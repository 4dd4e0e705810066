// @ts-check
// Clips, pictures and exports need the owner's key, which a plain `src` or `href` cannot send. So we fetch them.

import { fetchFile } from "../common/api.js";
import { h } from "../common/dom.js";
import { attempt } from "./work.js";

const SAVING_MS = 60_000;
const shown = new FinalizationRegistry(URL.revokeObjectURL);

/**
 * Have a video or an image show the file at `path`, once it has come.
 * @template {HTMLElement} E
 * @param {E} element
 * @param {string} path
 */
export function showing(element, path) {
  attempt(async () => {
    const url = URL.createObjectURL(await fetchFile(path));
    shown.register(element, url);
    element.setAttribute("src", url);
  });
  return element;
}

/**
 * A button that saves the file at `path()`.
 * @param {Record<string, unknown>} attributes
 * @param {string} text
 * @param {() => string} path
 */
export function downloadButton(attributes, text, path) {
  async function save() {
    const file = await fetchFile(path());
    const href = URL.createObjectURL(file);
    h("a", { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
  }

  async function onclick() {
    button.disabled = true;
    await attempt(save);
    button.disabled = false;
  }

  const button = h("button", { ...attributes, type: "button", onclick }, text);
  return button;
}
