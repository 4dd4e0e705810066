// @ts-check
// Exporting the gestures: all or some, and split by writer if another tool is to train on them.

import { fill, h } from "../common/dom.js";
import { t } from "./phrases.js";
import { downloadButton } from "./recorded_files.js";

const FORMATS = { jsonl: "JSON Lines", ndjson: "Quick Draw", xml: "$1 / $N XML", csv: "CSV" };
const SPLITS = ["", "both", "train", "test"];

export function exportPanel() {
  /** @type {(name: string, attributes: object, ...options: unknown[]) => HTMLSelectElement} */
  const select = (name, attributes, ...options) =>
    /** @type {HTMLSelectElement} */ (h("select", { name, ...attributes }, ...options));
  const lists = ["label", "writer", "sitting"].map((name) => select(name, { multiple: true, size: 5 }));
  const split = select("split", {}, ...SPLITS.map((value) => h("option", { value }, t(`split.as.${value || "one"}`))));
  const everything = /** @type {HTMLInputElement} */ (h("input", { type: "checkbox" }));

  /** @param {string} format */
  function path(format) {
    const query = new URLSearchParams({ format, all: String(everything.checked) });
    for (const list of [...lists, split]) {
      for (const { value } of list.selectedOptions) if (value) query.append(list.name, value);
    }
    return `/v1/gestures/export?${query}`;
  }

  /** @param {HTMLSelectElement} list */
  const field = (list) => h("label", { class: "field" }, t(`only.${list.name}`), list);
  const buttons = Object.entries(FORMATS).map(([format, name]) => downloadButton({}, name, () => path(format)));
  return {
    element: h(
      "section",
      { id: "export-panel", class: "panel stack" },
      h("h2", {}, t("export")),
      h("p", { class: "muted" }, t("exportHelp")),
      h("div", { class: "export-choices" }, lists.map(field)),
      h("label", { class: "field" }, t("splitByWriter"), split),
      h("div", { class: "ticks" }, h("label", {}, everything, t("exportAll"))),
      h("div", { class: "row" }, buttons),
    ),
    /**
     * What there is to choose from. What was chosen stays so.
     * @param {Record<string, string[]>} names
     */
    offer(names) {
      for (const list of lists) {
        const chosen = new Set(Array.from(list.selectedOptions, ({ value }) => value));
        const option = (/** @type {string} */ value) => h("option", { value, selected: chosen.has(value) }, value);
        fill(list, h("option", { value: "" }, t("anyOfThem")), [...names[list.name]].sort().map(option));
      }
    },
  };
}
