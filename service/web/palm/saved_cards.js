// @ts-check
// Cards kept under a name: finding, keeping, renaming and removing them. Each call throws an ApiError.

import { ApiError, request } from "../common/api.js";
import { ask, askForText } from "../common/dialogs.js";
import { cleanName } from "../common/names.js";
import { t } from "./phrases.js";

/** @typedef {{id: string | null, symbols: unknown[]}} Card */

export const LONGEST_NAME = 64;

/**
 * A blank name, a slash or a leading dot would make this the path of something else.
 * @param {string} id
 * @param {import("../common/refusals.js").Problem} otherwise
 */
function pathOf(id, otherwise = { code: "bad_card_name", params: { longest: LONGEST_NAME } }) {
  if (/^$|^\.|[/\\]/.test(id)) throw new ApiError(422, otherwise);
  return `/v1/cards/${encodeURIComponent(id)}`;
}

/**
 * @param {string} typed
 * @param {string} [token]
 * @returns {Promise<Card>}
 */
export async function findCard(typed, token) {
  const id = cleanName(typed);
  return request("GET", pathOf(id, id ? { code: "no_such_card", params: { id } } : { code: "blank_search" }), {
    token,
  });
}

/**
 * Gives the name that the card is kept under, or null if that name is used and the old card is to stay.
 * @param {Card} card
 * @param {string} typed
 * @returns {Promise<string | null>}
 */
export async function saveCard({ symbols }, typed) {
  try {
    return (await request("PUT", `${pathOf(cleanName(typed))}?replace=false`, { json: { symbols } })).id;
  } catch (error) {
    if (!(error instanceof ApiError) || error.problem.code !== "card_name_used") throw error;
    const { id } = error.problem.params;
    if (!(await ask(t("replaceCardSure", { id }), t("replaceCard")))) return null;
    return (await request("PUT", pathOf(id), { json: { symbols } })).id;
  }
}

/** @param {string} id */
export async function renameCard(id) {
  const typed = await askForText(t("renameCardTo", { id }), t("rename"), { value: id, maxlength: LONGEST_NAME });
  if (typed !== null) await request("PATCH", pathOf(id), { json: { id: cleanName(typed) } });
}

/** @param {string} id */
export async function removeCard(id) {
  if (await ask(t("removeCardSure", { id }), t("remove"))) await request("DELETE", pathOf(id));
}
