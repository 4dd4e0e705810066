// @ts-check
// The way in to a table's page. On any other device than Ladon's own computer it takes an API key.

import { ApiError, useApiKey } from "./api.js";
import { fill, h } from "./dom.js";
import { t } from "./phrases.js";
import { serviceOffers } from "./seating.js";

/** @typedef {{lan: boolean, camera: boolean, owner: boolean, levels: string[]}} Offers */

/**
 * What the service offers this page. Until it answers, `main` says why not, and asks for a key if that would help.
 * @param {HTMLElement} main
 * @param {string} title
 * @returns {Promise<Offers>}
 */
export async function enter(main, title) {
  for (let tries = 0; ; tries++) {
    try {
      return await serviceOffers();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      await new Promise((retry) => fill(main, refusedForm(title, error, tries > 0, retry)));
    }
  }
}

/**
 * @param {string} title
 * @param {ApiError} error
 * @param {boolean} again
 * @param {(value?: unknown) => void} retry
 */
function refusedForm(title, error, again, retry) {
  const key = h("input", { type: "password", autocomplete: "off", required: true, pattern: "\\s*[!-~]+\\s*" });
  const needsKey = error.status === 401;
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    if (needsKey) useApiKey(key.value.trim());
    retry();
  };
  return h(
    "form",
    { class: "stack centred", onsubmit },
    h("h1", {}, title),
    h("p", { class: "notice" }, needsKey ? t("notHere") : error.message),
    needsKey && [
      h("label", { class: "row centred" }, t("apiKey"), key),
      h("p", { class: "muted", role: "status" }, again && `${t("wrongKey")} `, t("apiKeyHelp")),
    ],
    h("button", { class: "primary" }, t("tryAgain")),
  );
}
