// @ts-check
// A refusal by the service, in the page's language. The service's own `detail` is always English.

import { language } from "./i18n.js";
import { t } from "./refusal_phrases.js";

/**
 * @typedef {{type?: string, detail?: string, code?: string, params?: Record<string, unknown>}} Problem
 * @typedef {((key: string, values?: any) => string) & {phrases: Record<string, unknown>}} Translator
 */

/** @type {Translator[]} */
const translators = [t];

/**
 * Let a page's own phrases explain refusals: `"refused.CODE"` is for that code, and its blanks are the `params`.
 * @param {Translator} translator
 */
export function explainRefusalsWith(translator) {
  translators.unshift(translator);
}

/**
 * The phrase for the problem's code. Without one, an English page shows the service's words, and a Russian page says
 * what kind of refusal it is.
 * @param {number} status
 * @param {Problem} problem
 * @returns {string}
 */
export function explain(status, problem) {
  const key = `refused.${problem.code}`;
  const params = problem.params ?? {};
  const knows = translators.find(
    ({ phrases }) => key in phrases && blanks(phrases[key]).every((name) => name in params),
  );
  if (knows) return knows(key, params);
  if (language === "en" && problem.detail) return problem.detail;
  const kinds = [`kind.${problem.type?.split(":").at(-1)}`, `status.${status}`];
  return t(kinds.find((kind) => kind in t.phrases) ?? "failed");
}

/** @param {unknown} phrase */
function blanks(phrase) {
  return [...JSON.stringify(phrase).matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
}
