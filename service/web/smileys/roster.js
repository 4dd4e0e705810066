// The list of names on a set-up screen.

import { fill, h } from "../common/dom.js";
import { t } from "./phrases.js";

const FEWEST = 2;
const MOST = 8;
const LONGEST_NAME = 24;

/** Edits a copy of `initial`, a list of `{name, bot}`. `players()` gives it back with blank names filled in. */
export function roster(initial, { legend, bots }) {
  const rows = initial.map((row) => ({ ...row }));
  const element = h("fieldset", { class: "roster" });
  const standIn = (row, seat) => t(row.bot ? "botName" : "player", { n: seat + 1 });

  function add(bot) {
    rows.push({ name: "", bot });
    show();
    element.querySelector("li:last-child input").focus();
  }

  function remove(seat) {
    rows.splice(seat, 1);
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
        { type: "button", disabled: rows.length >= MOST, onclick: () => add(bot) },
        t(bot ? "addBot" : "addPlayer"),
      );
    fill(
      element,
      h("legend", {}, legend),
      h("ol", { class: "names" }, rows.map(line)),
      h("div", { class: "row" }, adder(false), bots && adder(true)),
    );
  }

  show();
  return {
    element,
    typed: () => rows,
    players: () => rows.map((row, seat) => ({ ...row, name: row.name.trim() || standIn(row, seat) })),
  };
}
