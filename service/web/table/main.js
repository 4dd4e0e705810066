// The table screen: set-up, seating, the camera check, and then the game. A reload comes back to the same place.

import { fill, h, toast } from "../common/dom.js";
import { enter } from "../common/entry.js";
import { leaveTable, startGame } from "../common/evening.js";
import { masthead } from "../common/masthead.js";
import { t as common } from "../common/phrases.js";
import { dropDoublePresses } from "../common/presses.js";
import { currentSession, forgetGame, openSession } from "../common/sessions.js";
import { checkScreen, practiceScreen } from "./check.js";
import { Table } from "./game.js";
import { gameList } from "./game_list.js";
import { pastGameScreen } from "./past_game.js";
import { lobbyScreen } from "./phones.js";
import { t } from "./phrases.js";
import { setupChoices, setupScreen } from "./setup.js";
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

function home(offers) {
  const back = () => home(offers);
  const onPractice = (camera) => show(() => practiceScreen(camera, back));
  const onStart = async ({ players, level, scoring, rounds, camera, printed, collect }) => {
    const game = await startGame({ game: "ladon", players, level, scoring, rounds });
    goOn(offers, openSession({ kind: "ladon", game, camera, printed, collect, shift: 0, bearings: null }), "setup");
  };
  const games = gameList(offers, {
    onResume: (session) => resume(offers, session),
    onLookThrough: (id) => show(() => pastGameScreen(id, back)),
  });
  show(() => setupScreen(offers, { onStart, onPractice, games }));
}

function goOn(offers, session, after) {
  const canCheck = offers.owner && ["page", "server"].includes(session.camera);
  const stage = after === "setup" && offers.lan ? "lobby" : after !== "check" && canCheck ? "check" : "play";
  session.change({ stage });
  resume(offers, session);
}

function resume(offers, session) {
  if (!session.stage) {
    // This game comes from «Смайлики» or from another browser, so it has its players and no choices yet.
    const { camera, printed } = setupChoices(offers);
    session.change({ camera, printed, shift: 0, bearings: null });
    return goOn(offers, session, "lobby");
  }
  const onDone = () => goOn(offers, session, session.stage);
  const onLeave = () => {
    leaveTable(session);
    home(offers);
  };
  const onGone = () => {
    forgetGame(session.game.id);
    home(offers);
    toast(common("gameGone"));
  };
  const screens = {
    lobby: () => lobbyScreen(session, { onDone, onLeave }),
    check: () => checkScreen(session, { onDone, onLeave }),
    play: () => new Table(session, offers, { onLeave, onGone, onNext: (next) => resume(offers, next) }),
  };
  show(screens[session.stage]);
}

async function start() {
  const offers = await enter(main, t("title"));
  const session = currentSession("ladon");
  if (session) resume(offers, session);
  else home(offers);
}

document.title = `${t("title")} · ${common("brand")}`;
document.body.prepend(masthead({ home: false }, tools));
dropDoublePresses();
listenForSpace();
start();
