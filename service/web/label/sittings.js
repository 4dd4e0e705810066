// @ts-check
// The Sitting tab: consent for a new sitting, the earlier ones, and the way to each one's own views.

import { request } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { recall } from "../common/storage.js";
import { beginFilming, guideView } from "./guide.js";
import { t as common } from "./phrases.js";
import { t } from "./sitting_phrases.js";
import { reportView } from "./sitting_report.js";
import { titleOf } from "./sitting_words.js";
import { timelineView } from "./timeline.js";
import { attempt, loading } from "./work.js";
import { knownWriterOffer } from "./writers.js";

/** The names outlive the view. The ticks do not: consent is given afresh. */
const names = { drawer: "", palm: "" };

/**
 * By the rest of the address: `ID`, `ID/NUMBER`, `ID/film` or `ID/film/NUMBER`.
 * @param {string[]} parts
 */
export function sittingView([id, what, number]) {
  if (!/^[\w-]+$/.test(id ?? "")) return { element: h("div", { class: "halves" }, consentForm(), earlier()) };
  if (what === "film") return guideView(id, Number(number) || null);
  return Number(what) ? timelineView(id, Number(what)) : reportView(id);
}

function consentForm() {
  /** @type {(attributes: object) => HTMLInputElement} */
  const input = (attributes) => /** @type {HTMLInputElement} */ (h("input", attributes));
  const whole = input({ id: "whole", type: "checkbox", onchange: restate });
  const statement = h("p", { class: "notice" });
  const start = /** @type {HTMLButtonElement} */ (h("button", { class: "primary big" }, t("begin")));
  const agreed = ["drawer", "palm"].map((role) => input({ id: `${role}-agrees`, type: "checkbox", required: true }));

  function restate() {
    statement.textContent = t("consent", { what: t(whole.checked ? "consent.whole" : "consent.cropped") });
    for (const box of agreed) box.checked = false;
  }

  /** @param {"drawer" | "palm"} role */
  function nameField(role) {
    const field = input({ id: role, required: true, pattern: ".*\\S.*", maxlength: 200, value: names[role] });
    field.addEventListener("input", () => (names[role] = field.value));
    return h("div", { class: "stack" }, h("label", { class: "field" }, t(`who.${role}`), field), knownWriterOffer(field));
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const consent = { drawer: agreed[0].checked, palm: agreed[1].checked, statement: statement.textContent };
    const json = { ...names, consent, cropped: !whole.checked };
    start.disabled = true;
    const sitting = await attempt(() => request("POST", "/v1/sittings", { json }));
    start.disabled = false;
    if (sitting) beginFilming(sitting.id);
  }

  names.drawer ||= recall("label.writer") ?? "";
  restate();
  return h(
    "form",
    { class: "panel stack", onsubmit },
    h("h2", {}, t("newSitting")),
    h("p", {}, t("sittingHelp")),
    h("div", { class: "halves" }, nameField("drawer"), nameField("palm")),
    h("div", { class: "ticks" }, h("label", {}, whole, t("keepWhole"))),
    statement,
    h(
      "div",
      { class: "ticks" },
      h("label", {}, agreed[0], t("agrees.drawer")),
      h("label", {}, agreed[1], t("agrees.palm")),
    ),
    h("div", {}, start),
  );
}

function earlier() {
  const list = h("div", { id: "sittings" });
  /** @param {any} sitting */
  const line = (sitting) =>
    h(
      "li",
      {},
      h("a", { href: `#sitting/${sitting.id}` }, titleOf(sitting)),
      h("span", { class: "muted" }, t("rightOf", sitting.report)),
    );
  loading(list, async () => {
    const sittings = await request("GET", "/v1/sittings");
    fill(list, sittings.length ? h("ul", { class: "imports" }, sittings.map(line)) : common("nothingYet"));
  });
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("earlier")),
    list,
    h("p", { class: "muted" }, h("a", { href: "#data" }, t("importArchive"))),
  );
}
