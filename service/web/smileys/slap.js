// Slap-only mode, for a table that plays with the printed deck: no game, only the camera's calls.

import { keepAwake } from "../common/camera.js";
import { fill, h, toast } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { recall, remember } from "../common/storage.js";
import { photoFinish } from "./finish.js";
import { t } from "./phrases.js";
import { roster } from "./roster.js";
import { hero } from "./setup.js";
import { SlapCamera } from "./slap-camera.js";

const THREE_PLAYERS = [{ name: "" }, { name: "" }, { name: "" }];

const main = document.querySelector("main");
let camera = null;

document.title = t("slapOnly");
document.body.prepend(masthead());
showSetup();

function showSetup() {
  camera?.close();
  camera = null;
  const names = roster(recall("smileys.slappers", THREE_PLAYERS), { legend: t("slappers"), bots: false });
  const startButton = h("button", { class: "primary big" }, t("startWatching"));

  async function start(event) {
    event.preventDefault();
    remember("smileys.slappers", names.typed());
    startButton.disabled = true;
    try {
      camera = await SlapCamera.open(
        names.players().map(({ name }) => name),
        { onLost },
      );
    } catch (error) {
      startButton.disabled = false;
      return toast(error.message);
    }
    showWatching();
  }

  const form = h("form", { class: "panel stack", onsubmit: start }, names.element, startButton);
  fill(main, h("div", { class: "setup" }, hero(t("slapOnly"), t("slapOnlyHelp")), form));
}

function onLost(error) {
  showSetup();
  toast(error.message);
}

function showWatching() {
  const result = h("section", { class: "panel", "aria-live": "polite" }, h("h2", {}, t("watching")));
  const change = h("button", { onclick: showSetup }, t("changePlayers"));
  const aiming = h(
    "section",
    { class: "stack" },
    camera.aimingView(),
    h("p", { class: "muted" }, t("cameraHelp")),
    change,
  );
  fill(main, h("div", { class: "watching" }, aiming, result));
  keepAwake();
  // Hands come to the pile all game long to play cards. It is a slap only when most of them come at once.
  camera.watch((verdict) => verdict.order.length > verdict.names.length / 2 && fill(result, photoFinish(verdict)));
}
