// @ts-check
// The host's say over who plays, in either game: skip, drop, bring back, rename or replace a player, or end early.

import { ask, askForText, titled } from "./dialogs.js";
import { fillIfChanged, h } from "./dom.js";
import { cleanName } from "./names.js";
import { t } from "./phrases.js";

/**
 * @typedef {{game: "ladon" | "smileys", phase: string, players: string[], left: number[], table_moves: string[],
 *   ring?: number[], turn?: number, bots?: number[]}} View
 * @typedef {EventTarget & {view: any, move: (move: object) => Promise<boolean>}} Live
 */

const LONGEST_NAME = 40;
const FEWEST_PEOPLE = { ladon: 2, smileys: 1 };

/**
 * The warning for a game that would end if one more person left it, or null.
 * @param {View} view
 */
export function lastToLeave({ game, players, left, bots = [] }) {
  const people = players.filter((_, seat) => !left.includes(seat) && !bots.includes(seat));
  return people.length > FEWEST_PEOPLE[game] ? null : t(`lastToLeave.${game}`);
}

/**
 * @param {Live} live
 * @param {(seat: number) => void} onReplaced The seat has a new person, who needs a code.
 */
export function openPlayers(live, onReplaced) {
  const list = h("ol", { class: "player-controls" });
  const box = titled(t("players"), list, h("p", { class: "muted" }, t(`playersHelp.${live.view.game}`)));

  /** @type {(type: string, seat: number, question: string, value?: string) => Promise<boolean>} */
  async function askName(type, seat, question, value) {
    const typed = await askForText(question, t("done"), { value, maxlength: LONGEST_NAME });
    return typed !== null && live.move({ type, seat, name: cleanName(typed) });
  }

  /** @type {(name: string, seat: number) => HTMLElement} */
  function row(name, seat) {
    /** @type {View} */
    const view = live.view;
    const left = view.left.includes(seat);
    const bot = !left && Boolean(view.bots?.includes(seat));
    const inTurn = !["reveal", "slap"].includes(view.phase) && (view.ring?.includes(seat) ?? view.turn === seat);
    /** @type {(type: string) => boolean} */
    const open = (type) => view.table_moves.includes(type);
    /** @type {(key: string, action: () => Promise<unknown>) => HTMLElement} */
    const button = (key, action) => {
      const marks = { "data-key": `${key}-${seat}`, "aria-label": `${t(key)}: ${name}` };
      return h("button", { ...marks, onclick: action }, t(key));
    };
    const skip = async () => (await live.move({ type: "pass", seat })) && box.close();
    const drop = async () => {
      const question = [t("dropSure", { name }), lastToLeave(live.view)].join(" ").trim();
      if (await ask(question, t("drop"))) await live.move({ type: "leave", seat });
    };
    const replace = async () => {
      if (!(await askName("replace", seat, t("replaceWith", { name })))) return;
      box.close();
      onReplaced(seat);
    };
    return h(
      "li",
      { class: "row" },
      h("strong", {}, name, left && h("small", { class: "muted" }, ` · ${t("hasLeft")}`)),
      open("pass") && inTurn && !left && !bot && button("skip", skip),
      open("leave") && !left && !bot && button("drop", drop),
      open("return") && left && button("bringBack", () => live.move({ type: "return", seat })),
      open("replace") && !bot && button("replace", replace),
      button("rename", () => askName("rename", seat, t("renameTo", { name }), name)),
    );
  }

  const show = () => fillIfChanged(list, live.view.players.map(row));
  live.addEventListener("view", show);
  box.addEventListener("close", () => live.removeEventListener("view", show));
  show();
}

/** @param {Live} live */
export async function endEarly(live) {
  if (await ask(t("endSure"), t("end"))) live.move({ type: "end" });
}
