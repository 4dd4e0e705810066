// @ts-check
// The playground: choose some symbols, draw, see the ranking, and copy the request.

import { ApiError, request } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { enter } from "../common/entry.js";
import { masthead } from "../common/masthead.js";
import { explainRefusalsWith } from "../common/refusals.js";
import { asList, forRequest } from "./chosen.js";
import { drawingPanel } from "./drawing_panel.js";
import { oneAtATime } from "./newest.js";
import { t } from "./phrases.js";
import { rankingPanel } from "./ranking_panel.js";
import { requestPanel } from "./request_panel.js";
import { symbolsPanel } from "./symbols_panel.js";

const PATIENCE_MS = 30_000;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/**
 * The deck, once the service lets this page have it.
 * @returns {Promise<import("./chosen.js").Drawn[]>}
 */
async function loadDeck() {
  for (;;) {
    await enter(main, t("title"));
    try {
      return await request("GET", "/v1/symbols");
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const notice = h("p", { class: "notice", role: "alert" }, error.message);
      await new Promise((onclick) => fill(main, h("div", { class: "stack centred" }, notice, retryButton(onclick))));
    }
  }
}

/** @param {(event: Event) => void} onclick */
function retryButton(onclick) {
  return h("button", { onclick }, t("tryAgain"));
}

/** @param {import("./chosen.js").Drawn[]} deck */
function play(deck) {
  const rank = oneAtATime(ask);
  const symbols = symbolsPanel(deck, () => {
    drawing.followSymbols();
    update();
  });
  const drawing = drawingPanel(update, addOwn, () => asList(symbols.choice()));
  const ranking = rankingPanel();
  const snippet = requestPanel(body);

  /** @returns {import("./snippets.js").Body} */
  function body() {
    const choice = symbols.choice();
    return { symbols: forRequest(choice.symbols), ...(choice.directed && { directed: true }), strokes: drawing.strokes() };
  }

  async function ask() {
    const choice = symbols.choice();
    if (choice.symbols.length < 2) return ranking.say(t("needSymbols"));
    if (!drawing.strokes().length) return ranking.say(t("needDrawing"));
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      ranking.show(await request("POST", "/v1/recognize", { json: body(), signal }), choice, drawing.doubt());
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      ranking.say(error.message, [h("li", { class: "retry" }, retryButton(rank))]);
    }
  }

  function update() {
    snippet.show();
    rank();
  }

  /** @param {import("./chosen.js").Drawn} own */
  function addOwn(own) {
    const taken = new Set(symbols.choice().symbols.map((symbol) => symbol.name));
    let n = 1;
    while (taken.has(t("ownName", { n }))) n++;
    symbols.add({ ...own, name: own.name || t("ownName", { n }) });
  }

  const panels = [symbols, drawing, ranking, snippet].map(({ element }) => element);
  const purpose = h("p", {}, t("purpose"), " ", h("a", { href: "/static/slides/" }, t("slides")));
  fill(main, h("div", { class: "purpose" }, h("h1", {}, t("title")), purpose), h("div", { class: "playground" }, panels));
  update();
}

explainRefusalsWith(t);
document.title = `${t("title")} · Ladon`;
document.body.prepend(masthead({}, h("a", { href: "/docs" }, t("apiDocs"))));
play(await loadDeck());
