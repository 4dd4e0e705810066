// The table screen: set-up, seating, the camera check, and then the game. A reload comes back to the same place.

import { request, useApiKey } from "../common/api.js";
import { fill, h, toast } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { serviceOffers } from "../common/seating.js";
import { recall, remember } from "../common/storage.js";
import { t as palm } from "../palm/phrases.js";
import { checkScreen, practiceScreen } from "./check.js";
import { Table } from "./game.js";
import { lobbyScreen } from "./phones.js";
import { t } from "./phrases.js";
import { setupScreen } from "./setup.js";
import { hush } from "./sound.js";
import { listenForSpace, resetSpace } from "./space.js";

const main = document.querySelector("main");
const tools = h("div", { class: "tools row" });
let current = null;

/** Make a screen, `{element, tools?, close?()}`, once the one before has let go of the camera. */
function show(makeScreen) {
  current?.close?.();
  hush();
  resetSpace();
  document.body.classList.remove("night");
  current = makeScreen();
  fill(tools, current.tools);
  fill(main, current.element);
  scrollTo(0, 0);
}

/** The game under way and the table's choices for it, kept in the browser at each change. */
function keptSession(values) {
  const session = {
    ...values,
    change(changes) {
      remember("table", Object.assign(session, changes));
    },
  };
  session.change({});
  return session;
}

function home(offers) {
  remember("table", null);
  const onPractice = (camera) => show(() => practiceScreen(camera, () => home(offers)));
  const onStart = async ({ players, level, scoring, ...choices }) => {
    const game = await request("POST", "/v1/games", { json: { game: "ladon", players, level, scoring } });
    const session = keptSession({ game, ...choices, seated: [], shift: 0, bearings: null, paused: false });
    goOn(offers, session, "setup");
  };
  show(() => setupScreen(offers, { onStart, onPractice }));
}

function goOn(offers, session, after) {
  const canCheck = offers.owner && ["page", "server"].includes(session.camera);
  const stage = after === "setup" && offers.lan ? "lobby" : after !== "check" && canCheck ? "check" : "play";
  session.change({ stage });
  resume(offers, session);
}

function resume(offers, session) {
  const onDone = () => goOn(offers, session, session.stage);
  const onLeave = (why) => {
    home(offers);
    if (why) toast(why);
  };
  const screens = {
    lobby: () => lobbyScreen(session, { onDone, onLeave }),
    check: () => checkScreen(session, { onDone, onLeave }),
    play: () => new Table(session, offers, { onLeave }),
  };
  show(screens[session.stage]);
}

function refusedScreen(error) {
  const key = h("input", { type: "password", autocomplete: "off", required: true, pattern: "\\s*[!-~]+\\s*" });
  const needsKey = [401, 403].includes(error.status);
  const onsubmit = (event) => {
    event.preventDefault();
    if (needsKey) useApiKey(key.value.trim());
    start();
  };
  const content = [
    h("p", { class: "notice" }, needsKey ? t("notHere") : error.message),
    needsKey && h("label", { class: "row centred" }, t("apiKey"), key),
    h("button", { class: "primary" }, palm("tryAgain")),
  ];
  return { element: h("form", { class: "stack centred", onsubmit }, h("h1", {}, t("title")), content) };
}

async function start() {
  let offers;
  try {
    offers = await serviceOffers();
  } catch (error) {
    return show(() => refusedScreen(error));
  }
  const kept = recall("table");
  if (kept) resume(offers, keptSession(kept));
  else home(offers);
}

document.title = `${t("title")} · Ladon`;
document.body.prepend(masthead({ home: false }, tools));
listenForSpace();
start();
