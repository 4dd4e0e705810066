// The list of names on a set-up screen.

import { fill, h } from "../common/dom.js";
import { cleanName, enterMovesOn, namesDiffer } from "../common/names.js";
import { recall, remember } from "../common/storage.js";
import { t } from "./phrases.js";

const FEWEST = 2;
const MOST = 8;
const LONGEST_NAME = 40;

/**
 * Edits the list of `{name, bot}` that is kept under `key`, or a copy of `initial`. `players()` gives it back with
 * blank names filled in, or null after saying that two are the same.
 */
export function roster(key, initial, { legend, bots }) {
  const rows = recall(key, initial).map((row) => ({ ...row }));
  const keep = () => remember(key, rows);
  const element = h("fieldset", { class: "roster", onkeydown: enterMovesOn, oninput: keep });
  const standIn = (row, seat) => t(row.bot ? "botName" : "player", { n: seat + 1 });

  function add(bot) {
    rows.push({ name: "", bot });
    keep();
    show();
    element.querySelector("li:last-child input").focus();
  }

  function remove(seat) {
    rows.splice(seat, 1);
    keep();
    show();
  }

  function line(row, seat) {
    const name = standIn(row, seat);
    const oninput = (event) => (row.name = event.target.value);
    const removal = { type: "button", class: "quiet", disabled: rows.length <= FEWEST, onclick: () => remove(seat) };
    return h(
      "li",
      {},
      h("input", {
        value: row.name,
        placeholder: name,
        "aria-label": name,
        maxlength: LONGEST_NAME,
        autocomplete: "off",
        oninput,
      }),
      row.bot && h("span", { class: "muted" }, t("bot")),
      h("button", { ...removal, "data-key": `remove-${seat}`, "aria-label": t("remove", { name }) }, "✕"),
    );
  }

  function show() {
    const adder = (bot) =>
      h(
        "button",
        { type: "button", "data-repeats": true, disabled: rows.length >= MOST, onclick: () => add(bot) },
        t(bot ? "addBot" : "addPlayer"),
      );
    fill(
      element,
      h("legend", {}, legend),
      h("ol", { class: "names" }, rows.map(line)),
      h("div", { class: "row" }, adder(false), bots && adder(true)),
    );
  }

  function players() {
    const named = rows.map((row, seat) => ({ ...row, name: cleanName(row.name) || standIn(row, seat) }));
    const names = named.map(({ name }) => name);
    return namesDiffer(names, element) ? named : null;
  }

  show();
  return { element, players };
}
