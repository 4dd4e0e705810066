// Russian and English, by the browser's language unless someone has chosen on the page.

import { recall, remember } from "./storage.js";

const LANGUAGES = ["en", "ru"];

export const language =
  [recall("language"), ...navigator.languages.map((tag) => tag.slice(0, 2).toLowerCase())].find((code) =>
    LANGUAGES.includes(code),
  ) ?? "en";

document.documentElement.lang = language;

const plurals = new Intl.PluralRules(language);

export function switchLanguage() {
  remember("language", language === "en" ? "ru" : "en");
  location.reload();
}

/**
 * Make `t(key, values)` from `{key: [english, russian]}`. `{name}` in a phrase is replaced by `values.name`.
 * A phrase may be `{one, few, many, other}`, chosen by `values.n`. The table itself is `t.phrases`.
 */
export function translator(phrases) {
  const t = (key, values = {}) => {
    if (!(key in phrases)) throw new Error(`No phrase for "${key}"`);
    const entry = phrases[key][LANGUAGES.indexOf(language)];
    const phrase = typeof entry === "string" ? entry : (entry[plurals.select(values.n)] ?? entry.other ?? entry.many);
    return phrase.replace(/\{(\w+)\}/g, (_, name) => values[name]);
  };
  return Object.assign(t, { phrases });
}
