// @ts-check
// Choosing the symbols: from a ready set, from the deck, or drawn here.

import { download, fill, h, s, toast } from "../common/dom.js";
import { fit, symbolPicture } from "../common/strokes.js";
import { asList, keep, kept, MOST_SYMBOLS, SETS, withBuiltIn } from "./chosen.js";
import { t } from "./phrases.js";

/**
 * @typedef {import("./chosen.js").Drawn} Drawn
 * @typedef {import("./chosen.js").Choice} Choice
 */

/** @param {string} name */
export function shortName(name) {
  return name.replace(/^(ladon|swipe|turn|digit)\//, "");
}

/**
 * Where direction counts, each stroke ends in an arrowhead.
 * @param {Drawn} symbol
 * @param {boolean} directed
 */
export function pictureOf({ name, strokes, directed: itsOwn }, directed) {
  const picture = symbolPicture(strokes, undefined);
  if (!strokes.length) picture.append(s("text", { x: 50, y: 80 }, shortName(name)));
  for (const stroke of directed || itsOwn ? fit(strokes, { x: 10, y: 10, size: 80 }) : []) {
    const [x, y] = stroke.at(-1);
    const from = stroke.findLast((/** @type {number[]} */ point) => Math.hypot(x - point[0], y - point[1]) > 8);
    if (!from) continue;
    const degrees = (Math.atan2(y - from[1], x - from[0]) * 180) / Math.PI;
    picture.append(s("path", { class: "arrow", d: "M8 0L-14 -12V12Z", transform: `translate(${x} ${y}) rotate(${degrees})` }));
  }
  return picture;
}

/**
 * @param {Drawn[]} deck
 * @param {() => void} onChange
 */
export function symbolsPanel(deck, onChange) {
  const known = withBuiltIn(deck);
  let choice = kept(known);
  /** @type {Choice | null} */
  let before = null;

  const heading = h("h2", {});
  const tiles = h("ul", { class: "tiles", id: "chosen" });
  const offered = h("ul", { class: "tiles", id: "offered" });
  const search = h("input", { type: "search", "aria-label": t("search"), placeholder: t("search"), oninput: offer });
  const picker = h("details", { ontoggle: offer }, h("summary", {}, t("fromDeck")), search, offered);
  const directed = h("input", { type: "checkbox", onchange: () => choose({ ...choice, directed: directed.checked }) });
  const undo = h("button", { class: "quiet", onclick: () => before && choose(before) }, t("undo"));
  const sets = Object.entries(SETS).map(([name, make]) =>
    h("button", { onclick: () => startWith(make(deck)) }, t(`set.${name}`)),
  );
  const save = h("button", { onclick: saveFile }, t("save"));

  /**
   * @param {Choice} next
   * @param {Choice | null} undoable
   */
  function choose(next, undoable = null) {
    [choice, before] = [next, undoable];
    keep(choice);
    show();
    onChange();
  }

  /** @param {Drawn[]} set */
  function startWith(set) {
    const own = choice.symbols.filter((symbol) => symbol.own);
    choose({ ...choice, symbols: [...set.slice(0, MOST_SYMBOLS - own.length), ...own] }, before);
  }

  function saveFile() {
    const lines = asList(choice).map((symbol) => `  ${JSON.stringify(symbol)}`);
    download("symbols.json", new Blob([`[\n${lines.join(",\n")}\n]\n`], { type: "application/json" }));
  }

  /** @param {Drawn} symbol */
  function add(symbol) {
    if (choice.symbols.length >= MOST_SYMBOLS) return toast(t("tooMany", { n: MOST_SYMBOLS }));
    choose({ ...choice, symbols: [...choice.symbols, symbol] });
  }

  /**
   * A symbol that was drawn here is nowhere else, so losing it can be undone.
   * @param {Drawn} symbol
   */
  function remove(symbol) {
    choose({ ...choice, symbols: choice.symbols.filter((other) => other !== symbol) }, symbol.own ? choice : before);
  }

  /**
   * @param {Drawn} symbol
   * @param {Record<string, unknown>} attributes
   */
  function tile(symbol, attributes) {
    const caption = h("span", {}, shortName(symbol.name));
    const all = { class: symbol.reject ? "tile ignored" : "tile", title: symbol.name, ...attributes };
    return h("li", {}, h("button", all, pictureOf(symbol, choice.directed), caption));
  }

  function offer() {
    const words = search.value.trim().toLowerCase();
    const found = picker.open ? known.filter(({ name }) => name.toLowerCase().includes(words)) : [];
    const buttons = found.map((symbol) => {
      const isChosen = choice.symbols.includes(symbol);
      const onclick = () => (isChosen ? remove(symbol) : add(symbol));
      return tile(symbol, { "aria-pressed": isChosen, "data-key": symbol.name, onclick });
    });
    fill(offered, buttons);
  }

  function show() {
    heading.textContent = t("symbols", { n: choice.symbols.length });
    directed.checked = choice.directed;
    undo.hidden = !before;
    save.disabled = choice.symbols.length < 2;
    const buttons = choice.symbols.map((symbol, place) => {
      // The next symbol moves under the pointer, and a double click must not take that one too.
      const onclick = (/** @type {MouseEvent} */ click) => click.detail < 2 && remove(symbol);
      return tile(symbol, { "aria-label": t("remove", { name: symbol.name }), "data-key": place, onclick });
    });
    fill(tiles, buttons);
    offer();
  }

  show();
  const element = h(
    "section",
    { class: "panel stack" },
    heading,
    h("div", { class: "row sets", role: "group", "aria-label": t("startWith") }, sets),
    tiles,
    undo,
    h("label", { class: "choice" }, directed, t("directed")),
    picker,
    save,
    h("p", { class: "hint" }, t("saveHint"), " ", h("code", {}, "ladon evaluate --symbols symbols.json")),
  );
  return { element, add, choice: () => choice };
}
