// @ts-check
// Dialogs with a title, and the questions that are asked before something is lost.

import { dialog, h } from "./dom.js";
import { t } from "./phrases.js";

/**
 * @param {string} title
 * @param {...unknown} content
 * @returns {HTMLDialogElement}
 */
export function titled(title, ...content) {
  const close = h("button", { class: "quiet", onclick: () => box.close() }, t("close"));
  const box = dialog(title, h("div", { class: "row spread" }, h("h2", {}, title), close), content);
  return box;
}

/**
 * A list of things to do, each `[label, action]`. A false one is left out.
 * @param {string} title
 * @param {Array<[string, () => unknown] | false>} items
 */
export function menu(title, items) {
  /** @param {[string, () => unknown]} item */
  const button = ([label, action]) => {
    const onclick = () => {
      box.close();
      action();
    };
    return h("button", { onclick }, label);
  };
  const box = titled(
    title,
    items.map((item) => item && button(item)),
  );
  box.classList.add("narrow");
}

/**
 * Gives true if the button called `yes` is pressed. The keyboard starts on the other one.
 * @param {string} question
 * @param {string} yes
 */
export async function ask(question, yes, no = t("cancel")) {
  return (await answer(question, yes, no, null)) !== null;
}

/**
 * Gives the text, or null if the question is cancelled.
 * @param {string} question
 * @param {string} yes
 * @param {{value?: string, maxlength: number}} field
 */
export function askForText(question, yes, field) {
  const input = h("input", { ...field, required: true, autocomplete: "off", "aria-label": question });
  return answer(question, yes, t("cancel"), input);
}

/**
 * @param {string} question
 * @param {string} yes
 * @param {string} no
 * @param {HTMLInputElement | null} input
 * @returns {Promise<string | null>}
 */
function answer(question, yes, no, input) {
  return new Promise((resolve) => {
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      resolve(input?.value ?? "");
      box.close();
    };
    const cancel = h("button", { type: "button", onclick: () => box.close() }, no);
    const buttons = h("div", { class: "row" }, cancel, h("button", { class: "primary" }, yes));
    const box = dialog(question, h("form", { class: "stack", onsubmit }, h("p", {}, question), input, buttons));
    box.classList.add("narrow");
    box.addEventListener("close", () => resolve(null));
    input?.select();
  });
}
