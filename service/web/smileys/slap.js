// Slap-only mode, for a table that plays with the printed deck: no game, only the camera's calls.

import { keepAwake } from "../common/awake.js";
import { fill, h, toast } from "../common/dom.js";
import { enter } from "../common/entry.js";
import { masthead } from "../common/masthead.js";
import { dropDoublePresses } from "../common/presses.js";
import { recall, remember } from "../common/storage.js";
import { rulesButton } from "../help/panel.js";
import { SMILEYS_HELP } from "../help/smileys_help.js";
import { photoFinish } from "./finish.js";
import { t } from "./phrases.js";
import { roster } from "./roster.js";
import { hero } from "./setup.js";
import { SlapCamera } from "./slap-camera.js";

const THREE_PLAYERS = [{ name: "" }, { name: "" }, { name: "" }];

const main = document.querySelector("main");
const trouble = h("p", { class: "notice", role: "alert", hidden: true });
let camera = null;

document.title = t("slapOnly");
document.body.prepend(masthead({}, rulesButton(SMILEYS_HELP)));
dropDoublePresses();
enter(main, t("slapOnly")).then(() => {
  const names = recall("smileys.watching", null, "sessionStorage");
  if (names) watch(names);
  else showSetup();
});

async function watch(names) {
  try {
    camera = await SlapCamera.open(names, { onLost, onTrouble });
  } catch (error) {
    return onLost(error);
  }
  remember("smileys.watching", names, "sessionStorage");
  showWatching();
}

function showSetup() {
  camera?.close();
  camera = null;
  remember("smileys.watching", null, "sessionStorage");
  const names = roster("smileys.slappers", THREE_PLAYERS, { legend: t("slappers"), bots: false });
  const startButton = h("button", { class: "primary big" }, t("startWatching"));

  function start(event) {
    event.preventDefault();
    const players = names.players();
    if (!players) return;
    startButton.disabled = true;
    watch(players.map(({ name }) => name));
  }

  const form = h("form", { class: "panel stack", onsubmit: start }, names.element, startButton);
  fill(main, h("div", { class: "setup" }, hero(t("slapOnly"), t("slapOnlyHelp")), form));
}

function onLost(error) {
  showSetup();
  toast(error.message);
}

function onTrouble() {
  trouble.textContent = camera?.trouble ?? "";
  trouble.hidden = !camera?.trouble;
}

function showWatching() {
  const result = h("section", { class: "panel", "aria-live": "polite" }, h("h2", {}, t("watching")));
  const change = h("button", { onclick: showSetup }, t("changePlayers"));
  const aiming = h(
    "section",
    { class: "stack" },
    trouble,
    camera.aimingView(),
    h("p", { class: "muted" }, t("cameraHelp")),
    change,
  );
  fill(main, h("h1", { class: "unseen" }, t("slapOnly")), h("div", { class: "watching" }, aiming, result));
  keepAwake();
  let lastSlap = null;
  const showSlap = () => fill(result, photoFinish(lastSlap));
  camera.watch((verdict) => {
    if (verdict.order.length > 1) {
      lastSlap = verdict;
      return showSlap();
    }
    // One hand is somebody playing a card, or a slap that was hardly seen. Either way the last loser is old news.
    const again = lastSlap && h("button", { onclick: showSlap }, t("lastSlap"));
    fill(result, h("div", { class: "stack centred" }, h("h2", {}, t("watching")), h("p", {}, t("oneHand")), again));
  });
}
