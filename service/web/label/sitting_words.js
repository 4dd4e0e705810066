// @ts-check
// How a sitting and its takes are put into words.

import { language } from "../common/i18n.js";
import { t } from "./sitting_phrases.js";
import { shortName } from "./symbols.js";

/** @param {any} sitting */
export function titleOf({ drawer, palm, consent }) {
  const when = new Date(consent.at * 1000).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  return t("sittingTitle", { drawer, palm, when });
}

/**
 * @param {any} prompt
 * @param {any} reading
 */
export function readingText({ card, answer }, { strokes, symbol, sure }) {
  if (answer === null) return strokes.length ? `✕ ${t("madeUp")}` : `✓ ${t("nothingSeen")}`;
  if (symbol === null) return `✕ ${t("nothingSeen")}`;
  if (symbol === answer) return `✓ ${t(sure ? "readRight" : "readUnsure")}`;
  return `✕ ${t("readAs", { name: shortName(card.symbols[symbol - 1].name ?? String(symbol)) })}`;
}
