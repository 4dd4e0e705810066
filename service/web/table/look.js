// The first player learns the secret: on their phone, from a printed card, or in a panel that shows it while held.

import { request, sendMove } from "../common/api.js";
import { fill, h, toast } from "../common/dom.js";
import { cardFace, dieFace } from "../palm/card.js";
import { t as palm } from "../palm/phrases.js";
import { askForPrintedCard } from "../palm/printed.js";
import { Countdown, spaceButton } from "./parts.js";
import { t } from "./phrases.js";
import { call } from "./sound.js";
import { spaceTarget } from "./space.js";

const SECONDS_TO_START = 4;
const PEEK = { type: "peek" };
/** A hand on a mouse or a screen is never still, and that must not change the choice. */
const LEAST_SLIDE_PIXELS = 20;

/** The first player's View is fetched when the hold begins, and dropped when it ends. */
class Peek {
  #panel = h("div", { class: "peek", role: "button", tabindex: 0, "data-space": true });
  #after = h("div", { class: "row centred after-peek" });
  #countdown = new Countdown("startingIn", () => this.#ready());
  #listening = new AbortController();
  #hold = null;
  #secret = null;
  #picked = null;
  #told = false;
  /** Where the pointer rests: null until it is seen, and false once it has slid away. */
  #rest = null;
  element = h("div", { class: "stack centred wide" }, this.#panel, this.#after);

  constructor(table) {
    this.table = table;
    const on = (target, type, listener) => target.addEventListener(type, listener, { signal: this.#listening.signal });
    on(this.#panel, "pointerdown", (event) => (this.#hold ? this.#pickAt(event) : this.#press(event)));
    on(this.#panel, "pointermove", (event) => this.#slide(event));
    on(this.#panel, "contextmenu", (event) => event.preventDefault());
    on(window, "keydown", (event) => this.#key(event));
    on(window, "keyup", (event) => event.code === "Space" && this.#release());
    for (const type of ["pointerup", "pointercancel"])
      on(window, type, (event) => event.pointerId === this.#hold?.pointer && this.#release());
    on(window, "blur", () => this.#release());
    this.#cover();
  }

  close() {
    this.#hold?.fetching.abort();
    this.#countdown.stop();
    this.#listening.abort();
  }

  #key(event) {
    if (spaceTarget(event) && !event.repeat && !this.#hold) this.#press(event);
    else if (/^[1-5]$/.test(event.key)) {
      this.#rest = null;
      this.#pick(Number(event.key));
    }
  }

  async #press({ pointerId, clientX, clientY }) {
    this.#rest = pointerId === undefined ? null : [clientX, clientY];
    // A finger's events go to the element that it first touched, which is about to be replaced.
    if (pointerId !== undefined) this.#panel.setPointerCapture(pointerId);
    const hold = (this.#hold = { pointer: pointerId, fetching: new AbortController() });
    this.#countdown.stop();
    fill(this.#after);
    try {
      const { session, view, firstToken } = this.table;
      // The first player's phone is told before their card is shown anywhere else.
      if (this.table.hasPhone(view.first) && !this.#told)
        await sendMove(session.game.id, firstToken, PEEK, { blind: true });
      this.#told = this.table.hasPhone(view.first);
      const path = `/v1/games/${session.game.id}`;
      const { card, die } = await request("GET", path, { token: firstToken, signal: hold.fetching.signal });
      if (hold !== this.#hold) return;
      this.#secret = { card, die };
      this.#uncover();
    } catch (error) {
      if (hold === this.#hold) toast(error.message);
    }
  }

  #slide(event) {
    const { clientX: x, clientY: y } = event;
    this.#rest ??= [x - event.movementX, y - event.movementY];
    if (this.#rest && Math.hypot(x - this.#rest[0], y - this.#rest[1]) < LEAST_SLIDE_PIXELS) return;
    this.#rest = false;
    this.#pickAt(event);
  }

  #pickAt({ clientX, clientY }) {
    const symbol = document.elementFromPoint(clientX, clientY)?.closest(".slot")?.dataset.symbol;
    if (symbol) this.#pick(Number(symbol));
  }

  #pick(symbol) {
    if (this.#secret?.die !== "?" || symbol === this.#picked) return;
    this.#picked = symbol;
    this.#uncover();
  }

  #release() {
    if (!this.#hold) return;
    const secret = this.#secret;
    this.#hold.fetching.abort();
    this.#hold = this.#secret = null;
    this.#cover();
    if (!secret) return;
    if (secret.die === "?" && !this.#picked) return fill(this.#after, h("p", { class: "muted" }, t("pickFirst")));
    this.#countdown.start(SECONDS_TO_START);
    fill(this.#after, this.#countdown.element, h("button", { onclick: () => this.#ready() }, t("startNow")));
  }

  #ready() {
    this.#countdown.stop();
    this.table.moveAsFirst({ type: "ready", symbol: this.#picked ?? undefined });
  }

  #cover() {
    const { players, first } = this.table.view;
    const key = h("span", { class: "muted hold-key" }, t("holdKey"), " ", h("kbd", {}, t("space")));
    fill(this.#panel, h("strong", {}, t("hold", { name: players[first] })), key);
  }

  #uncover() {
    const { card, die } = this.#secret;
    const symbol = die === "?" ? this.#picked : die;
    fill(
      this.#panel,
      h("div", { class: "secret" }, dieFace(die), cardFace(card, { chosen: symbol })),
      h("strong", {}, symbol ? palm("drawThis", { n: symbol }) : t("slideToPick")),
    );
  }
}

export function lookScreen(table) {
  const { view, session } = table;
  const name = view.players[view.first];
  const element = h("section", { class: "stack centred" });
  const kicker = h("p", { class: "kicker" }, `${palm("roundOf", view)} · ${t("begins", { name })}`);
  const instead = (phrase, onclick) => h("button", { class: "quiet", onclick }, t(phrase));
  let open = null;

  function show(title, ...content) {
    fill(element, kicker, h("h1", {}, title), content);
  }

  function onScreen() {
    open?.close();
    open = new Peek(table);
    show(t("elseEyesShut"), open.element, instead("usePrinted", onPaper));
  }

  function onPaper() {
    open?.close();
    const onReady = (choice) => table.moveAsFirst({ type: "ready", ...choice });
    const onclick = () =>
      (open = askForPrintedCard({ camera: table.source.camera, maySave: table.offers.owner, onReady }));
    show(t("elseEyesShut"), spaceButton({ onclick }, t("enterPrinted")), instead("useOurs", onScreen));
  }

  const atTheTable = session.printed ? onPaper : onScreen;
  if (table.hasPhone(view.first)) show(t("onYourPhone", { name }), instead("peekHere", atTheTable));
  else atTheTable();
  call({ text: t("say.look", { round: view.round, name }), instead: "look", seat: view.first });
  return { element, close: () => open?.close() };
}
