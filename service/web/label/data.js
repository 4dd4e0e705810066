// The store as a whole: files in and out, counts by symbol and by writer, and deleting a writer.

import { request } from "../common/api.js";
import { dialog, fill, h, toast } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { importPanel } from "./importing.js";
import { t } from "./phrases.js";
import { loadCounts, pictureOf, shortName } from "./symbols.js";
import { attempt } from "./work.js";

const FORMATS = { jsonl: "JSON Lines", ndjson: "Quick Draw", xml: "$1 / $N XML", csv: "CSV" };

export function dataView() {
  const [bySymbol, byWriter] = ["by-symbol", "by-writer"].map((id) => h("section", { id, class: "panel stack" }));

  async function refresh() {
    const { all, labels, writers } = await loadCounts();
    const named = ({ name }) => h("span", { class: "named" }, pictureOf(name), shortName(name));
    const remover = (tally) =>
      h("button", { class: "quiet", onclick: () => confirmDeleting(tally, refresh) }, t("delete"));
    fill(bySymbol, h("h2", {}, t("bySymbol")), table(labels, ["confirmed", "marked"], named));
    fill(
      byWriter,
      h("h2", {}, t("byWriter")),
      table(writers, ["confirmed", "waiting", "marked"], ({ name }) => name, remover),
      h("p", { class: "muted" }, t("inAll", { n: all.total })),
    );
  }

  attempt(refresh);
  return {
    element: h(
      "div",
      { class: "halves" },
      h("div", { class: "stack" }, importPanel(refresh), exportPanel()),
      h("div", { class: "stack" }, byWriter, bySymbol),
    ),
  };
}

function table(tallies, columns, heading, action) {
  if (!tallies.length) return h("p", { class: "muted" }, t("nothingYet"));
  const row = (tally) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, heading(tally)),
      columns.map((column) => h("td", {}, tally[column].toLocaleString(language))),
      action && h("td", {}, action(tally)),
    );
  const head = h(
    "tr",
    {},
    h("td"),
    columns.map((column) => h("th", { scope: "col" }, t(`list.${column}`))),
    action && h("td"),
  );
  return h(
    "div",
    { class: "scrolling", tabindex: 0 },
    h("table", {}, h("thead", {}, head), h("tbody", {}, tallies.map(row))),
  );
}

function exportPanel() {
  const links = h("div", { class: "row" });
  const everything = h("input", { type: "checkbox", onchange: render });

  function render() {
    const link = ([format, name]) =>
      h(
        "a",
        { class: "button", href: `/v1/gestures/export?format=${format}&all=${everything.checked}`, download: "" },
        name,
      );
    fill(links, Object.entries(FORMATS).map(link));
  }

  render();
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("export")),
    h("div", { class: "ticks" }, h("label", {}, everything, t("exportAll"))),
    links,
  );
}

function confirmDeleting({ name, total }, onDeleted) {
  async function remove() {
    const { removed } = await request("DELETE", `/v1/gestures?writer=${encodeURIComponent(name)}`);
    box.close();
    toast(t("deleted", { n: removed }));
    await onDeleted();
  }

  const title = t("deleteWriter", { name });
  const box = dialog(
    title,
    h("h2", {}, title),
    h("p", {}, t("deleteWriterHelp", { n: total })),
    h(
      "div",
      { class: "row" },
      h("button", { onclick: () => box.close() }, t("cancel")),
      h("button", { class: "primary", onclick: () => attempt(remove) }, t("deleteForGood")),
    ),
  );
}
