// The dialogs that open over a game: its menu, the scores, and what the sounds mean.

import { dialog, h } from "../common/dom.js";
import { t as palm } from "../palm/phrases.js";
import { saveScoresButton, scoreTable } from "../palm/scores.js";
import { openPhones } from "./phones.js";
import { t } from "./phrases.js";
import { chime, localVoice, seatChime } from "./sound.js";

const EXPLAINED_CHIMES = ["look", "seek", "near", "ready", "done", "ask", "decide", "guess"];

function titled(title, ...content) {
  const close = h("button", { class: "quiet", onclick: () => box.close() }, palm("close"));
  const box = dialog(title, h("div", { class: "row spread" }, h("h2", {}, title), close), content);
  return box;
}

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

function confirmLeaving(onLeave) {
  const leave = () => {
    box.close();
    onLeave();
  };
  const box = titled(
    t("leave"),
    h("p", {}, t("leaveSure")),
    h("div", {}, h("button", { class: "primary", onclick: leave }, t("leave"))),
  );
}

export function openMenu(table) {
  const item = (label, action) => {
    const onclick = () => {
      box.close();
      action();
    };
    return h("button", { onclick }, label);
  };
  const filming = ["page", "server"].includes(table.session.camera);
  const box = titled(
    t("menu"),
    item(palm("scores"), () => openScores(table.view)),
    table.offers.lan && item(t("phones"), () => openPhones(table.session, () => table.redraw())),
    item(t("sounds"), () => openSounds(table.view.players)),
    item(t(filming ? "cameraOff" : "cameraOn"), () =>
      table.useCamera(filming ? "none" : table.offers.camera ? "server" : "page"),
    ),
    item(t("leave"), () => confirmLeaving(() => table.onLeave())),
  );
  box.classList.add("narrow");
}
