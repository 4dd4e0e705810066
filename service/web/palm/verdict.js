// @ts-check
// The referee's verdict on a round, in words. The headline, the voice, the scores and the CSV all take it from here.

import { t } from "./phrases.js";

/**
 * A row of the score table's history. `broke_by` and `between` are seats.
 * @typedef {{verdict: "unbroken" | "broken" | "drifted" | "unclear" | null, broke_by: number | null,
 *   between: number[] | null}} Ruling
 *
 * @typedef {{former?: {seat: number, name: string}[] | null}} Played
 *
 * A View at the reveal, a stored round or a recording. `broke_at` and `between` are places in `chain`.
 * @typedef {Played & {players: string[], chain: {seat: number}[], verdict: Ruling["verdict"], broke_at: number | null,
 *   between: number[] | null, reason: string | null, answers: {right: boolean}[]}} Round
 */

/**
 * The names of those who played a round: some seats may have been taken over since.
 * @param {Played} round
 * @param {string[]} players
 */
export function playersOf({ former }, players) {
  return players.map((name, seat) => former?.find((player) => player.seat === seat)?.name ?? name);
}

/**
 * @param {Round} round
 * @returns {Ruling & Played}
 */
export function rulingOf({ verdict, chain, broke_at: brokeAt, between, former }) {
  return {
    verdict,
    broke_by: brokeAt === null ? null : chain[brokeAt].seat,
    between: between && between.map((place) => chain[place].seat),
    former,
  };
}

/**
 * Where the chain broke: a name, two names, "drifted", "unclear", or null if it held.
 * @param {Ruling & Played} ruling
 * @param {string[]} players
 */
export function whereItBroke(ruling, players) {
  const { verdict, broke_by: seat, between } = ruling;
  const names = playersOf(ruling, players);
  if (seat !== null) return names[seat];
  if (between) return t("either", { one: names[between[0]], other: names[between[1]] });
  return verdict === "unclear" || verdict === "drifted" ? t(`${verdict}Cell`) : null;
}

/** @param {Round} round */
export function headline(round) {
  const { verdict, reason, answers } = round;
  const ruling = rulingOf(round);
  const right = answers.filter((answer) => answer.right).length;
  if (ruling.broke_by !== null || ruling.between) return t("brokeAt", { name: whereItBroke(ruling, round.players) });
  if (verdict === "unbroken") return t(right === answers.length ? "heldAllTheWay" : "held");
  if (reason === "unseen" && answers.length) return t("rightAnswers", { right, answers: answers.length });
  if (reason === "off_card") return t("otherCardPerhaps");
  return t(verdict === null ? "drift" : verdict === "drifted" ? "drifted" : "unclear");
}

/**
 * What lies behind the headline, if there is more to say.
 * @param {Round} round
 */
export function explanation({ verdict, reason }) {
  return reason ? t(`reason.${reason}`) : verdict === "drifted" ? t("driftedHelp") : "";
}
