// The dialogs that open over a game: its menu, the scores, and what the sounds mean.

import { menu, titled } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { endEarly, openPlayers } from "../common/players.js";
import { PALM_HELP } from "../help/palm_help.js";
import { openRules } from "../help/panel.js";
import { t as palm } from "../palm/phrases.js";
import { saveScoresButton, scoreTable } from "../palm/scores.js";
import { openPhones } from "./phones.js";
import { t } from "./phrases.js";
import { chime, localVoice, seatChime } from "./sound.js";

const EXPLAINED_CHIMES = ["look", "seek", "near", "ready", "done", "ask", "decide", "guess"];

export function openSounds(names) {
  const voice = localVoice();
  const sample = (label, onclick) => h("button", { onclick }, `♪ ${label}`);
  titled(
    t("sounds"),
    h("p", {}, voice ? t("voiceFound", { name: voice.name }) : t("noVoice")),
    h(
      "div",
      { class: "row" },
      EXPLAINED_CHIMES.map((name) => sample(t(`chime.${name}`), () => chime(name))),
    ),
    h("h3", {}, t("seatChimes")),
    h(
      "div",
      { class: "row" },
      names.map((name, seat) => sample(`${seat + 1}. ${name}`, () => seatChime(seat))),
    ),
  );
}

export function openScores(view) {
  titled(palm("scores"), scoreTable(view), h("div", {}, saveScoresButton(view)));
}

export function openMenu(table) {
  const { session, offers, live } = table;
  const filming = ["page", "server"].includes(session.camera);
  const otherCamera = filming ? "none" : offers.camera ? "server" : "page";
  const onReplaced = (seat) => offers.lan && openPhones(session, table.view.players, seat);
  menu(common("menu"), [
    [palm("scores"), () => openScores(table.view)],
    [common("players"), () => openPlayers(live, onReplaced)],
    [t("howToPlay"), () => openRules(PALM_HELP)],
    [t("sounds"), () => openSounds(table.view.players)],
    [t(filming ? "cameraOff" : "cameraOn"), () => table.useCamera(otherCamera)],
    table.view.phase !== "over" && [common("end"), () => endEarly(live)],
    [common("leave"), () => table.onLeave()],
  ]);
}
