// @ts-check
// The way in to a page: the link that `ladon serve` prints signs a browser in, and so does a key that is typed.

import { ApiError, useApiKey } from "./api.js";
import { fill, h } from "./dom.js";
import { t as signing } from "./entry_phrases.js";
import { t } from "./phrases.js";
import { serviceOffers } from "./seating.js";

/** @typedef {{lan: boolean, camera: boolean, owner: boolean, levels: string[]}} Offers */

const KEY = /ladon_[\w-]+/;

/**
 * What the service offers this page. Until it lets the page in, `main` says why not, and how to sign in.
 * @param {HTMLElement} main
 * @param {string} title
 * @returns {Promise<Offers>}
 */
export async function enter(main, title, { ownerOnly = false } = {}) {
  takeKeyFromLink();
  // A link that is pasted over this page's own address loads nothing by itself.
  addEventListener("hashchange", () => takeKeyFromLink() && location.reload());
  for (let tries = 0; ; tries++) {
    const offers = await serviceOffers().catch((/** @type {unknown} */ error) => {
      if (error instanceof ApiError) return error;
      throw error;
    });
    const failed = offers instanceof ApiError;
    if (!failed && (offers.owner || !ownerOnly)) return offers;
    await new Promise((retry) => {
      const again = h("button", { class: "primary", onclick: retry }, t("tryAgain"));
      const [why, way] =
        failed && offers.status !== 401
          ? [offers.message, again]
          : [ownerOnly ? signing("ownerOnly") : t("notHere"), signInForm(retry, tries > 0, ownerOnly)];
      fill(main, h("div", { class: "stack centred" }, h("h1", {}, title), h("p", { class: "notice" }, why), way));
    });
  }
}

/** For a page that works without the owner's key, but offers more with it. */
export function signInNote() {
  const form = signInForm(() => location.reload(), false, true);
  const style = { "grid-column": "1 / -1" };
  return h("details", { id: "sign-in", class: "centred", style }, h("summary", {}, signing("notSignedIn")), form);
}

/** The key comes in the fragment, which a browser sends to no server. It leaves the address, which all can see. */
function takeKeyFromLink() {
  const key = location.hash.startsWith("#key=") && location.hash.match(KEY)?.[0];
  if (!key) return false;
  useApiKey(key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/**
 * @param {(value?: unknown) => void} onTyped
 * @param {boolean} again
 * @param {boolean} asOwner
 */
function signInForm(onTyped, again, asOwner) {
  const typed = h("input", { type: "password", autocomplete: "off", required: true });
  const status = h("p", { class: "muted", role: "status" }, again && t("wrongKey"));
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const key = typed.value.match(KEY)?.[0];
    if (!key) return fill(status, t("wrongKey"));
    useApiKey(key);
    onTyped();
  };
  return h(
    "form",
    { class: "stack centred", onsubmit },
    h("p", {}, signing("signInHelp")),
    h("label", { class: "row centred" }, t("apiKey"), typed),
    h("p", { class: "muted" }, asOwner ? signing("ownerKeyHelp") : t("apiKeyHelp")),
    status,
    h("button", { class: "primary" }, signing("signIn")),
  );
}
