// A game on the table screen. It holds the host's View, which has no secret, and shows the screen for its phase.

import { request } from "../common/api.js";
import { keepAwake } from "../common/awake.js";
import { fill, h, toast } from "../common/dom.js";
import { nextGameButtons } from "../common/evening.js";
import { LiveGame } from "../common/live.js";
import { t as common } from "../common/phrases.js";
import { settle, SETTLE_MS } from "../common/presses.js";
import { watchSeating } from "../common/seating.js";
import { PALM_HELP } from "../help/palm_help.js";
import { firstSteps } from "../help/panel.js";
import { Feed } from "../palm/feed.js";
import { t as palm } from "../palm/phrases.js";
import { revealBoard } from "../palm/reveal.js";
import { finalBoard, scoreStrip } from "../palm/scores.js";
import { headline } from "../palm/verdict.js";
import { answersScreen } from "./answers.js";
import { decideScreen, linkScreen } from "./links.js";
import { lookScreen } from "./look.js";
import { openMenu, openScores } from "./menu.js";
import { spaceButton } from "./parts.js";
import { openPhones } from "./phones.js";
import { t } from "./phrases.js";
import { call, hush, onSoundBlocked } from "./sound.js";
import { Source } from "./source.js";
import { resetSpace } from "./space.js";

const SECRET_PHASES = ["look", "draw", "decide"];
/** A press this soon after the camera ended a link was meant for that link, not for what follows. */
const CROSSED_MS = 1000;

function revealScreen(table) {
  const { view } = table;
  const next = async () => {
    const { version } = table.view;
    if (table.session.collect) await table.queueDrawings();
    table.move({ type: "next", version });
  };
  const actions = [
    h("button", { "data-key": "scores", onclick: () => openScores(table.view) }, palm("scores")),
    spaceButton({ onclick: next }, t(view.round === view.rounds ? "finish" : "nextRound")),
  ];
  const sentences = [palm("itWas", { n: view.die }), palm("stars", { n: view.stars.at(-1) }), headline(view)];
  call({ before: "reveal", text: sentences.join(". ") });
  return revealBoard(view, { move: (move) => table.move(move), actions });
}

function overScreen(table) {
  const { total, best, players, history } = table.view;
  const element = h("div");
  const praise = best.length ? `${palm("passing")}: ${best.map((seat) => players[seat]).join(", ")}.` : "";
  const played = palm("roundsPlayed", { n: history.length });
  call({ before: "reveal", text: `${played}. ${palm("stars", { n: total })}. ${praise}` });

  function update(view) {
    const home = h("button", { "data-key": "newGame", onclick: () => table.onLeave() }, common("newGame"));
    fill(element, finalBoard(view, nextGameButtons(table.session, view, table.onNext), home));
  }

  update(table.view);
  return { element, update };
}

function pauseScreen(table) {
  const resume = spaceButton({ onclick: () => table.live.move({ type: "resume" }) }, common("resume"));
  return {
    element: h(
      "section",
      { class: "stack centred" },
      h("h1", { class: "huge" }, common("paused")),
      h("p", { class: "muted" }, t("pausedHelp")),
      resume,
    ),
  };
}

/** Each takes the table, and gives `{element, update?(view), hear?(report), close?()}`. */
const SCREENS = {
  look: lookScreen,
  draw: linkScreen,
  decide: decideScreen,
  guess: answersScreen,
  reveal: revealScreen,
  over: overScreen,
};

export class Table {
  view = null;
  /** The View before this one: null after a reload. */
  previous = null;
  /** The latest word from the cameras. */
  report = {};
  element = h("div", { class: "game" });
  tools = h("div", { class: "row" });
  #notices = h("div", { class: "notices" });
  #soundNotice = h("button", { class: "sound-notice", hidden: true }, `♪ ${t("soundOn")}`);
  /** For a table that comes from «Смайлики», and so not by the home page. */
  #steps = firstSteps(PALM_HELP);
  #stage = h("div", { class: "stage" });
  #screen = null;
  #step = null;
  #movedFrom = null;
  #stopWatchingSeats = null;

  constructor(session, offers, { onLeave, onGone, onNext }) {
    Object.assign(this, { session, offers, onLeave, onNext });
    const { id, host_token: token } = session.game;
    this.live = new LiveGame(id, token, { onView: (view, previous) => this.#follow(view, previous), onGone });
    if (offers.lan) this.#stopWatchingSeats = watchSeating(session.game, (seated) => this.#seat(seated));
    const wishes = { orders: {} };
    this.feed = new Feed(`/v1/games/${id}/camera`, { token, wishes, onReport: (report) => this.#hear(report) });
    this.source = new Source(this.feed, () => this.#showCameraTrouble());
    this.source.use(session.camera === "server" && !offers.camera ? "none" : session.camera);
    onSoundBlocked((blocked) => (this.#soundNotice.hidden = !blocked));
    keepAwake();
    fill(this.element, this.#soundNotice, this.#notices, this.#stage, this.#steps.element);
  }

  hasPhone(seat) {
    return this.session.seated.includes(seat);
  }

  /** True when the last change was a link ending, by the camera or by a tap. */
  get afterLink() {
    return this.previous?.phase === "draw" && (this.view.phase !== "draw" || this.view.links > this.previous.links);
  }

  get firstToken() {
    return this.session.game.seats[this.view.first].token;
  }

  /** The host's move. It names the version on the screen, so a double tap counts once. */
  move(move) {
    this.#movedFrom = this.view.version;
    return this.live.move({ version: this.view.version, ...move });
  }

  /** A move for a first player who has no phone. That player's View is not sent back. */
  moveAsFirst(move) {
    return this.live.move({ version: this.view.version, ...move }, this.firstToken);
  }

  /** Ask the cameras for a count of fingers, or (null) stop asking. */
  orderCount(count) {
    this.feed.wish({ orders: { count } });
    this.#watch();
  }

  useCamera(camera) {
    this.session.change({ camera });
    this.source.use(camera);
  }

  async queueDrawings() {
    const { id, host_token: token } = this.session.game;
    await request("POST", `/v1/games/${id}/gestures`, { token }).catch(
      (error) => error.status === 409 || toast(error.message),
    );
  }

  /** A screen lasts for one step of the round, and is only updated within it. */
  redraw() {
    const { view } = this;
    const paused = view.paused && view.phase !== "over";
    const phone = view.phase === "look" && this.hasPhone(view.first);
    const turn = [view.phase, view.round, view.attempt, view.links, view.ring, view.players, phone];
    const step = paused ? "paused" : JSON.stringify(turn);
    this.#showTools();
    this.#watch();
    if (step === this.#step) return this.#screen.update?.(view);
    this.#step = step;
    if (this.#stage.querySelector("[data-space]:not(:disabled)")) {
      const byCamera = this.afterLink && this.previous.version !== this.#movedFrom;
      settle(this.#stage, byCamera ? CROSSED_MS : SETTLE_MS);
    }
    this.#screen?.close?.();
    hush();
    resetSpace();
    this.#screen = (paused ? pauseScreen : SCREENS[view.phase])(this);
    this.#screen.hear?.(this.report);
    document.body.classList.toggle("night", SECRET_PHASES.includes(view.phase));
    Object.assign(this.#stage.dataset, { phase: paused ? "paused" : view.phase, round: view.round, links: view.links });
    fill(this.#stage, this.#screen.element);
  }

  close() {
    this.#screen?.close?.();
    this.#stopWatchingSeats?.();
    this.source.close();
    this.feed.close();
    this.live.close();
  }

  #follow(view, previous) {
    Object.assign(this, { view, previous });
    if (view.phase !== "look") this.#steps.seen();
    this.redraw();
  }

  /** A code may be scanned at any time, and a new one takes a seat's phone away. */
  #seat(seated) {
    this.session.change({ seated });
    if (this.view) this.redraw();
  }

  #hear(report) {
    this.report = report;
    this.#watch();
    this.#screen?.hear?.(report);
  }

  #watch() {
    const wanted = this.view?.phase === "draw" || (this.view?.phase === "guess" && Boolean(this.report.counting));
    this.feed.wish({ watching: wanted && !this.view.paused });
  }

  #showTools() {
    const button = (key, onclick) => h("button", { class: "quiet", "data-key": key, onclick }, common(key));
    const canPause = !this.view.paused && !["reveal", "over"].includes(this.view.phase);
    fill(
      this.tools,
      scoreStrip(this.view),
      canPause && button("pause", () => this.live.move({ type: "pause" })),
      this.offers.lan && button("phones", () => openPhones(this.session, this.view.players)),
      button("menu", () => openMenu(this)),
    );
  }

  #showCameraTrouble() {
    const { error } = this.source;
    const retry = h("button", { onclick: () => this.useCamera("page") }, common("tryAgain"));
    const giveUp = h("button", { onclick: () => this.useCamera("none") }, t("playByTaps"));
    fill(
      this.#notices,
      error &&
        h("div", { class: "notice row", role: "alert" }, h("p", {}, `${error} ${t("byTapsMeanwhile")}`), retry, giveUp),
    );
  }
}
