// @ts-check
// The referee's verdict on a round, in words. The headline, the voice, the scores and the CSV all take it from here.

import { t } from "./phrases.js";

/**
 * A row of the score table's history. `broke_by` and `between` are seats.
 * @typedef {{verdict: "unbroken" | "broken" | "unclear", broke_by: number | null, between: number[] | null}} Ruling
 *
 * A View at the reveal, or a stored round. `broke_at` and `between` are places in `chain`.
 * @typedef {{players: string[], chain: {seat: number}[], verdict: Ruling["verdict"], broke_at: number | null,
 *   between: number[] | null, answers: {right: boolean}[]}} Round
 */

/**
 * @param {Round} round
 * @returns {Ruling}
 */
export function rulingOf({ verdict, chain, broke_at: brokeAt, between }) {
  return {
    verdict,
    broke_by: brokeAt === null ? null : chain[brokeAt].seat,
    between: between && between.map((place) => chain[place].seat),
  };
}

/**
 * Where the chain broke: a name, two names, "unclear", or null if it held.
 * @param {Ruling} ruling
 * @param {string[]} players
 */
export function whereItBroke({ verdict, broke_by: seat, between }, players) {
  if (seat !== null) return players[seat];
  if (between) return t("either", { one: players[between[0]], other: players[between[1]] });
  return verdict === "unclear" ? t("unclearCell") : null;
}

/** @param {Round} round */
export function headline(round) {
  const ruling = rulingOf(round);
  if (ruling.broke_by !== null || ruling.between) return t("brokeAt", { name: whereItBroke(ruling, round.players) });
  if (ruling.verdict === "unclear") return t("unclear");
  return t(round.answers.every(({ right }) => right) ? "heldAllTheWay" : "held");
}
