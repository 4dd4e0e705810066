// @ts-check
// What an import asks when a file could be read in two ways, or when its names are known under another spelling.

import { dialog, h } from "../common/dom.js";
import { t } from "./phrases.js";
import { pictureOf } from "./symbols.js";

/**
 * @typedef {{option: string, value: string, forAll: boolean}} Answer
 * @typedef {{option: string, why: string, choices: string[], preview: string[][]}} Ambiguity
 */

const MOST_OFFERS_SHOWN = 12;
/** By a refusal's code: the form field that answers it, and its value for taking the known names. @type {Record<string, string[]>} */
const ABOUT_NAMES = { deck_labels: ["labels", "deck"], writer_case: ["writers", "known"] };

/**
 * The question in a refusal as one word, so that other files which raise the same one can share its answer.
 * @param {any} problem
 * @returns {string | null}
 */
export function questionIn({ code, params }) {
  if (code === "deck_labels") return code;
  if (code === "writer_case") return JSON.stringify(params.offers);
  if (code !== "ambiguous_file") return null;
  return JSON.stringify([params.why, params.option, params.choices]);
}

/**
 * Gives null if they would rather leave the file out.
 * @param {string} name
 * @param {any} problem
 * @param {boolean} moreFollow
 * @returns {Promise<Answer | null>}
 */
export function ask(name, { code, params }, moreFollow) {
  return new Promise((resolve) => {
    const forAll = /** @type {HTMLInputElement} */ (h("input", { type: "checkbox", checked: true }));
    /** @type {(option: string, value: string, text: string) => HTMLElement} */
    const choice = (option, value, text) => {
      const onclick = () => {
        resolve({ option, value, forAll: forAll.checked });
        box.close();
      };
      return h("button", { "data-choice": value, onclick }, text);
    };
    const box = dialog(
      name,
      // It may open while someone types in another tab of the page, so no answer has the focus.
      h("h2", { tabindex: -1, autofocus: true }, name),
      code in ABOUT_NAMES ? aboutNames(ABOUT_NAMES[code], params.offers, choice) : aboutFile(params, choice),
      moreFollow && h("label", { class: "row" }, forAll, t("sameForAll")),
      h("div", {}, h("button", { class: "quiet", onclick: () => box.close() }, t("leaveOut"))),
    );
    box.addEventListener("close", () => resolve(null));
  });
}

/**
 * @param {string[]} answer
 * @param {Record<string, string>} offers
 * @param {(option: string, value: string, text: string) => HTMLElement} choice
 */
function aboutNames([option, known], offers, choice) {
  const pairs = Object.entries(offers);
  const rest = pairs.length - MOST_OFFERS_SHOWN;
  return [
    h("p", {}, t(`known.${option}`)),
    h(
      "ul",
      { class: "offers" },
      pairs
        .slice(0, MOST_OFFERS_SHOWN)
        .map(([label, full]) => h("li", { class: "named" }, option === "labels" && pictureOf(full), `${label} → ${full}`)),
      rest > 0 && h("li", { class: "muted" }, t("andMore", { n: rest })),
    ),
    h("div", { class: "row" }, [known, "keep"].map((value) => choice(option, value, t(`${option}.${value}`)))),
  ];
}

/**
 * @param {Ambiguity} ambiguity
 * @param {(option: string, value: string, text: string) => HTMLElement} choice
 */
function aboutFile({ option, why, choices, preview }, choice) {
  const head = h("thead");
  const rows = preview.map((cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell))));
  const width = Math.max(...preview.map((cells) => cells.length));
  /** @param {string} columns */
  const tryOn = (columns) => {
    const names = columns.split(",").slice(0, width);
    head.replaceChildren(h("tr", {}, ...names.map((column) => h("th", { scope: "col" }, columnName(column)))));
  };
  const buttons = choices.map((value) => {
    const button = choice(option, value, choiceName(option, value));
    if (option === "columns") for (const on of ["focus", "pointerenter"]) button.addEventListener(on, () => tryOn(value));
    return button;
  });
  if (option === "columns") tryOn(choices[0]);
  return [
    h("p", {}, t(`why.${why}` in t.phrases ? `why.${why}` : "why.other")),
    h("div", { class: "scrolling preview", tabindex: 0 }, h("table", {}, head, h("tbody", {}, rows))),
    h("div", { class: "row" }, buttons),
    option === "columns" && ownColumns(choice),
  ];
}

/** @param {(option: string, value: string, text: string) => HTMLElement} choice */
function ownColumns(choice) {
  const typed = /** @type {HTMLInputElement} */ (h("input", { required: true, placeholder: "label,x,y,t" }));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    choice("columns", typed.value, "").click();
  };
  return h("form", { class: "row", onsubmit }, h("label", { class: "row" }, t("ownColumns"), typed), h("button", {}, t("import")));
}

/** @param {string} column */
function columnName(column) {
  return `column.${column}` in t.phrases ? t(`column.${column}`) : column;
}

/**
 * @param {string} option
 * @param {string} value
 */
function choiceName(option, value) {
  if (`choice.${option}.${value}` in t.phrases) return t(`choice.${option}.${value}`);
  return option === "columns" ? value.split(",").map(columnName).join(" · ") : value;
}
