// What the reviewer is told about one gesture, and what they can say about it.

import { h } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { keyButton } from "./keys.js";
import { t } from "./phrases.js";
import { pictureOf, shortName } from "./symbols.js";

export const MARK_KEYS = { G: "garbled", N: "not_a_drawing", T: "tracked_wrongly" };

/** The label that Enter confirms. */
export function proposed(gesture) {
  return gesture.label ?? gesture.suggested ?? null;
}

/** The labels on the keys 1 to 5. */
export function choices(gesture) {
  return [...new Set([gesture.doubt?.looks_like, ...(gesture.candidates ?? [])].filter(Boolean))].slice(0, 5);
}

export function verdictPanel(gesture, actions, isChecking) {
  const name = proposed(gesture);
  const choice = (other, index) =>
    keyButton(
      String(index + 1),
      { class: "tile", onclick: () => actions.choose(index) },
      pictureOf(other),
      h("span", {}, shortName(other)),
    );
  const mark = ([key, kind]) =>
    keyButton(key, { "aria-pressed": gesture.mark === kind, onclick: () => actions.mark(kind) }, t(kind));
  return [
    h(
      "div",
      { class: "proposal" },
      name && pictureOf(name),
      h(
        "div",
        {},
        h("p", { class: "muted" }, origin(gesture)),
        h("h2", { id: "proposed" }, name ? shortName(name) : t(isChecking ? "suggesting" : "noLabel")),
      ),
      keyButton(
        "Enter",
        { class: "primary", disabled: !name, onclick: actions.accept },
        t(gesture.label ? "keep" : "accept"),
      ),
    ),
    gesture.doubt && h("p", { class: "notice", id: "doubt" }, doubt(gesture.doubt)),
    choices(gesture).length > 0 && h("div", { class: "choices" }, choices(gesture).map(choice)),
    h(
      "div",
      { class: "row" },
      keyButton("L", { onclick: actions.relabel }, t("otherLabel")),
      Object.entries(MARK_KEYS).map(mark),
      keyButton("Del", { class: "quiet", onclick: actions.remove }, t("delete")),
    ),
    h("p", { class: "muted facts" }, facts(gesture, actions)),
    gesture.history.length > 1 &&
      h("details", {}, h("summary", {}, t("history")), h("ol", { class: "history" }, gesture.history.map(change))),
  ];
}

function facts(gesture, actions) {
  const [, take] = gesture.source?.match(/^sitting:(\d+)$/) ?? [];
  if (take) return [`${gesture.writer} · `, h("a", { href: `#sitting/${gesture.sitting}/${take}` }, t("correctTake"))];
  const change = { id: "change-writer", class: "quiet", title: t("changeWriter"), onclick: actions.changeWriter };
  return [h("button", change, gesture.writer), [gesture.sitting, source(gesture)].map((fact) => fact && ` · ${fact}`)];
}

function origin({ label, labelled_by, suggested, suggested_by, certainty }) {
  if (label) return t(labelled_by === "prompt" ? "byPrompt" : "byPerson");
  return suggested ? t(`suggestedBy.${suggested_by}`, { percent: Math.round(100 * certainty) }) : "";
}

function doubt({ looks_like, dot }) {
  if (dot) return t("dot");
  return looks_like ? t("looksLike", { name: shortName(looks_like) }) : t("duplicate");
}

function source(gesture) {
  if (gesture.source === `video:${gesture.sitting}`) return t("video");
  return ["pointer", "camera", "game"].includes(gesture.source) ? t(gesture.source) : gesture.source;
}

export function verdictText({ label, mark, trim }) {
  return [label && shortName(label), mark && t(mark), trim && t("trimmed")].filter(Boolean).join(", ") || t("noLabel");
}

function change({ at, action, ...verdict }) {
  return h(
    "li",
    {},
    h("span", { class: "muted" }, new Date(at * 1000).toLocaleString(language)),
    ` ${t(`history.${action}`)}: ${verdictText(verdict)}`,
  );
}
