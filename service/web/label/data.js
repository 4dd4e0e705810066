// The store as a whole: files in and out, counts by symbol and by writer, and deleting a writer.

import { request } from "../common/api.js";
import { fill, h, toast } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { exportPanel } from "./export_panel.js";
import { dropImportsBy, importPanel } from "./importing.js";
import { t } from "./phrases.js";
import { forgetWriter } from "./record.js";
import { loadCounts, loadSymbols, ownSymbols, pictureOf, shortName, symbols } from "./symbols.js";
import { attempt, confirmFirst, loading, oneAtATime } from "./work.js";

const MOST_ROWS = 200;
const SEARCH_FROM = 10;

let made = null;

/** It is made once, so that its forms stay as they were left. */
export function dataView() {
  made ??= makeView();
  made.refresh();
  return made;
}

function makeView() {
  const [bySymbol, byWriter, own] = ["by-symbol", "by-writer", "own-symbols"].map((id) =>
    h("section", { id, class: "panel stack" }),
  );
  const exporting = exportPanel();
  const inTurn = oneAtATime();
  const refresh = () => loading(byWriter, load);
  const named = ({ name }) => h("span", { class: "named" }, pictureOf(name), shortName(name));
  const quiet = (text, onclick) => h("button", { class: "quiet", onclick }, text);
  const [writersTable, labelsTable] = [searchable("findWriter"), searchable("findSymbol")];

  async function load() {
    const [{ all, labels, writers, offers }, sittings] = await Promise.all([loadCounts(), request("GET", "/v1/sittings")]);
    const namesOf = (tallies) => tallies.filter(({ total }) => total).map(({ name }) => name);
    exporting.offer({ label: namesOf(labels), writer: namesOf(writers), sitting: sittings.map(({ id }) => id) });
    const remover = (tally) => quiet(t("delete"), () => inTurn(() => document.querySelector("dialog") ?? confirmDeleting(tally, refresh)));
    const offerer = ({ name }) =>
      Object.hasOwn(offers, name) && quiet(t("useDeckLabel", { name: offers[name] }), () => relabel(name, offers[name]));
    fill(
      bySymbol,
      h("h2", {}, t("bySymbol")),
      Object.keys(offers).length > 0 && h("p", { class: "notice" }, t("known.labels")),
      labelsTable(labels, ["confirmed", "marked"], named, offerer),
    );
    fill(
      byWriter,
      h("h2", {}, t("byWriter")),
      writersTable(writers, ["confirmed", "waiting", "marked"], ({ name }) => name, remover),
      h("p", { class: "muted" }, t("inAll", { n: all.total })),
    );
    const ours = ownSymbols().map((name) => ({ name }));
    own.hidden = !ours.length;
    fill(
      own,
      h("h2", {}, t("ownSymbols")),
      table(ours, [], named, ({ name }) => quiet(t("removeSymbol"), () => removeSymbol(name))),
    );
  }

  function relabel(label, to) {
    attempt(async () => {
      const { relabelled } = await request("POST", "/v1/gestures/relabel", { json: { label, to } });
      symbols.delete(label);
      toast(t("relabelled", { n: relabelled }));
      await refresh();
    });
  }

  function removeSymbol(name) {
    confirmFirst(t("removeSymbolTitle", { name }), t("removeSymbolHelp"), t("deleteForGood"), async () => {
      await request("DELETE", `/v1/symbols?name=${encodeURIComponent(name)}`);
      symbols.delete(name);
      await loadSymbols();
      await refresh();
    });
  }

  return {
    refresh,
    element: h(
      "div",
      { class: "halves" },
      importPanel(refresh),
      h("div", { class: "stack" }, byWriter, bySymbol, own, exporting.element),
    ),
  };
}

/** Gives a function like `table`, with a search that reaches the rows past those shown. */
function searchable(id) {
  const search = h("input", { id, type: "search", placeholder: t(id), "aria-label": t(id) });
  const rows = h("div", { class: "stack" });
  return (tallies, ...rest) => {
    search.oninput = () => {
      const found = tallies.filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase()));
      const more = found.length - MOST_ROWS;
      fill(
        rows,
        tallies.length && !found.length
          ? h("p", { class: "muted" }, t("noneFound"))
          : table(found.slice(0, MOST_ROWS), ...rest),
        more > 0 && h("p", { class: "muted" }, t("andMore", { n: more })),
      );
    };
    search.hidden = tallies.length < SEARCH_FROM && !search.value;
    search.oninput();
    return [search, rows];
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

async function confirmDeleting({ name }, onDeleted) {
  const going = await request("GET", `/v1/gestures/removal?writer=${encodeURIComponent(name)}`);
  const others = Object.entries(going.others).map(([other, count]) => `${other}: ${count}`);
  const help = [t("deleteWriterHelp", going), others.length > 0 && ` ${t("othersGoToo", { others: others.join(", ") })}`];
  confirmFirst(t("deleteWriter", { name }), help, t("deleteForGood"), async () => {
    dropImportsBy(name);
    forgetWriter(name);
    const { removed, others: theirs = {} } = await request("DELETE", `/v1/gestures?writer=${encodeURIComponent(name)}`);
    toast(t("deleted", { n: Object.values(theirs).reduce((sum, count) => sum + count, removed) }));
    await onDeleted();
  });
}
