// @ts-check
// Correcting a take: drag the fingertip where it is wrong, and mark on a timeline where the finger touched.

import { fill, h, s } from "../common/dom.js";
import { symbolPicture } from "../common/strokes.js";
import { keyButton } from "./keys.js";
import { t as common } from "./phrases.js";
import { t } from "./sitting_phrases.js";
import { readingText } from "./sitting_words.js";
import { draftOf } from "./take_draft.js";
import { painted, pinned, spansOf, touchesAt } from "./take_edits.js";
import { takeFilm } from "./take_film.js";
import { loading } from "./work.js";

/**
 * @typedef {import("./take_edits.js").Corrections} Corrections
 * @typedef {import("./take_edits.js").Frame} Frame
 * @typedef {import("./take_edits.js").Pixel} Pixel
 */

const NUDGES = { KeyA: [-1, 0], KeyD: [1, 0], KeyW: [0, -1], KeyS: [0, 1] };
const NUDGE_SHARE = 1 / 150;
const LEAP = 5;

/**
 * @param {string} id
 * @param {number} number
 */
export function timelineView(id, number) {
  const desk = h("div", { class: "stack" });
  const view = {
    element: h("div", { class: "stack" }, h("p", {}, h("a", { href: `#sitting/${id}` }, t("backToReport"))), desk),
    keys: {},
  };
  const load = () =>
    loading(desk, async () => {
      const draft = await draftOf(`/v1/sittings/${id}/takes/${number}`);
      if (!draft.take.size) return fill(desk, h("p", { class: "panel empty" }, t("noClip")));
      const { element, keys } = editor(draft, load);
      fill(desk, element);
      view.keys = keys;
    });
  load();
  return view;
}

/**
 * @param {import("./take_draft.js").TakeDraft} draft
 * @param {() => void} reload
 */
function editor(draft, reload) {
  /** @type {Frame[]} */
  const tracked = draft.take.tracked;
  /** @type {Pixel} */
  const size = draft.take.size;
  const unit = Math.max(...size);
  let index = 0;
  /** While the pointer is down, what letting go would make. @type {Corrections | null} */
  let dragged = null;

  const film = takeFilm(draft.path, draft.take, (reached) => {
    index = reached;
    renderFrame();
  });
  const marks = s("g");
  film.overlay.append(marks);
  film.overlay.id = "tip-surface";
  const bar = /** @type {SVGSVGElement} */ (
    s("svg", { id: "touch-bar", viewBox: `0 0 ${tracked.length} 10`, preserveAspectRatio: "none", "aria-hidden": true })
  );
  const cursor = s("rect", { class: "cursor", width: 1, height: 10 });
  const slider = /** @type {HTMLInputElement} */ (
    h("input", { id: "frame", type: "range", min: 0, max: tracked.length - 1, "aria-label": t("frame") })
  );
  slider.addEventListener("input", () => film.goTo(slider.valueAsNumber));
  slider.addEventListener("pointerup", () => slider.blur());
  const place = h("span", { class: "muted" });
  const [result, status] = [h("div", { class: "stack" }), h("div", { id: "draft-status", class: "row", role: "status" })];

  const shown = () => dragged ?? draft.corrections;
  const pinHere = () => shown().pins.find(({ frame }) => frame === index);

  /** The service's filled-in frames, with what has been changed since laid over them. @returns {Frame[]} */
  function frames() {
    const pins = new Map(shown().pins.map(({ frame, tip }) => [frame, tip]));
    return /** @type {Frame[]} */ ((draft.own && draft.take.frames) ?? tracked).map((frame, at) => ({
      ...frame,
      touching: touchesAt(shown(), at),
      tip_px: pins.has(at) ? (pins.get(at) ?? null) : frame.tip_px,
    }));
  }
  let current = frames();

  /** @param {number[]} point @returns {Pixel} */
  function inside(point) {
    const [x, y] = size.map((side, axis) => Number(Math.max(0, Math.min(side, point[axis])).toFixed(1)));
    return [x, y];
  }

  const toggleTouch = () => draft.set(painted(draft.corrections, index, index, !touchesAt(draft.corrections, index)));
  const hideTip = () => draft.set(pinned(draft.corrections, index, null));
  const unpin = () => pinHere() && draft.set(pinned(draft.corrections, index, undefined));
  const play = () => film.playOrPause(index);

  /** @param {number} step */
  function carryTouch(step) {
    const [from, touching] = [index, touchesAt(draft.corrections, index)];
    film.goTo(index + step);
    draft.set(painted(draft.corrections, from, index, touching));
  }

  /** @param {number[]} way */
  function nudge(way) {
    const tip = current[index].tip_px ?? size.map((side) => side / 2);
    draft.set(pinned(draft.corrections, index, inside(tip.map((at, axis) => at + way[axis] * unit * NUDGE_SHARE))));
  }

  /**
   * `begin` hears where the pointer went down, and gives what each place of it would make.
   * @param {SVGSVGElement} surface
   * @param {(point: DOMPoint) => (point: DOMPoint) => Corrections} begin
   */
  function onDrag(surface, begin) {
    /** @type {((point: DOMPoint) => Corrections) | null} */
    let making = null;
    /** @param {PointerEvent} event */
    const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(surface.getScreenCTM()?.inverse());
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (!making || !event.isPrimary) return;
      dragged = making(at(event));
      render();
    };
    /** @param {PointerEvent} event */
    const end = (event) => {
      const made = event.type === "pointerup" && dragged;
      making = dragged = null;
      if (made) draft.set(made);
      else render();
    };
    surface.addEventListener("pointerdown", (event) => {
      if (event.button || !event.isPrimary) return;
      surface.setPointerCapture(event.pointerId);
      making = begin(at(event));
      move(event);
    });
    surface.addEventListener("pointermove", move);
    surface.addEventListener("pointerup", end);
    surface.addEventListener("pointercancel", end);
  }

  onDrag(film.overlay, () => {
    film.goTo(index);
    return ({ x, y }) => pinned(draft.corrections, index, inside([x, y]));
  });
  onDrag(bar, (down) => {
    film.goTo(Math.floor(down.x));
    const [from, touching] = [index, !touchesAt(draft.corrections, index)];
    return ({ x }) => {
      film.goTo(Math.floor(x));
      return painted(draft.corrections, from, index, touching);
    };
  });

  const touchButton = keyButton("T", { id: "touching", onclick: toggleTouch }, t("touching"));
  const unpinButton = keyButton("Del", { class: "quiet", onclick: unpin }, t("unpin"));
  const undoButton = keyButton("Z", { onclick: () => draft.undo() }, common("undo"));
  const approve = h("button", { id: "approve", onclick: () => draft.set(draft.corrections) }, t("approve"));
  const forget = h("button", { class: "quiet", onclick: () => draft.set(null) }, t("forgetCorrections"));

  function renderFrame() {
    const [tip, seen] = [current[index].tip_px, tracked[index].tip_px];
    fill(
      marks,
      seen && s("circle", { class: "seen", cx: seen[0], cy: seen[1], r: unit / 150 }),
      tip && s("circle", { class: ["tip", pinHere() && "pinned"], cx: tip[0], cy: tip[1], r: unit / 45 }),
    );
    slider.valueAsNumber = index;
    cursor.setAttribute("x", String(index));
    place.textContent = t("frameOf", { frame: index + 1, frames: tracked.length });
    touchButton.setAttribute("aria-pressed", String(touchesAt(shown(), index)));
    unpinButton.toggleAttribute("disabled", !pinHere());
  }

  function render() {
    current = frames();
    film.setFrames(current);
    /** @type {(kind: string, y: number, height: number) => (span: number[]) => Element} */
    const block = (kind, y, height) => (span) =>
      s("rect", { class: kind, x: span[0], width: span[1] - span[0] + 1, y, height });
    fill(
      bar,
      shown().touches.map(block("touch", 0, 7)),
      spansOf(current.map(({ tip_px }) => !tip_px)).map(block("lost", 7.5, 2.5)),
      shown().pins.map(({ frame }) => block("pin", 7, 3)([frame, frame])),
      cursor,
    );
    renderFrame();
    renderResult();
  }

  function renderResult() {
    const { take, error } = draft;
    const asked = take.card.symbols[take.answer - 1];
    /** @type {(caption: string, strokes: unknown, words?: string) => Element} */
    const figure = (caption, strokes, words) =>
      h("figure", {}, h("figcaption", { class: "muted" }, caption), symbolPicture(strokes), words);
    fill(
      result,
      h("h2", {}, t("takeTitle", { n: take.number, variety: t(`variety.${take.variety}`) })),
      h(
        "div",
        { class: "readings" },
        asked && figure(t("asked"), asked.strokes),
        figure(t("asTracked"), take.reading.strokes, readingText(take, take.reading)),
        take.corrected && figure(t("asCorrected"), take.corrected.strokes, readingText(take, take.corrected)),
      ),
    );
    const drop = () => {
      draft.discard();
      reload();
    };
    const isConflict = error?.status === 409;
    const state = !draft.isSaved ? "saving" : draft.own ? "savedAsTruth" : "notGoneThrough";
    fill(
      status,
      error
        ? [
            h("p", { class: "failed" }, t("notSaved", { why: error.message })),
            h("button", { onclick: () => draft.save(isConflict) }, isConflict ? t("keepMine") : common("tryAgain")),
            h("button", { class: "quiet", onclick: drop }, t("dropMine")),
          ]
        : h("p", { class: state === "savedAsTruth" ? "good" : "muted" }, t(state)),
    );
    undoButton.toggleAttribute("disabled", !draft.canUndo);
    approve.hidden = draft.own !== null;
    forget.hidden = draft.own === null;
  }

  draft.onChange = render;
  render();
  film.goTo(draft.corrections.touches[0]?.[0] ?? 0);
  const legend = ["touch", "pin", "lost"].map((kind) => h("span", { class: `key ${kind}` }, t(`legend.${kind}`)));
  return {
    element: h(
      "div",
      { class: "correcting" },
      h(
        "div",
        { class: "panel stack" },
        film.element,
        h("div", { class: "timeline" }, slider, bar),
        h("div", { class: "row hint" }, legend, h("span", { class: "end" }, place)),
      ),
      h(
        "div",
        { class: "panel stack" },
        result,
        h("p", { class: "muted" }, t("timelineHelp")),
        h(
          "div",
          { class: "row" },
          keyButton("Space", { onclick: play }, t("play")),
          touchButton,
          keyButton("H", { onclick: hideTip }, t("noFingertip")),
          unpinButton,
        ),
        h("div", { class: "row" }, undoButton, approve, forget),
        status,
        h("p", { class: "muted hint" }, t("timelineHint")),
      ),
    ),
    keys: {
      Space: play,
      ArrowLeft: () => film.goTo(index - 1),
      ArrowRight: () => film.goTo(index + 1),
      ArrowDown: () => film.goTo(index - LEAP),
      ArrowUp: () => film.goTo(index + LEAP),
      "Shift+ArrowLeft": () => carryTouch(-1),
      "Shift+ArrowRight": () => carryTouch(1),
      KeyT: toggleTouch,
      KeyH: hideTip,
      KeyZ: () => draft.undo(),
      Delete: unpin,
      Backspace: unpin,
      ...Object.fromEntries(Object.entries(NUDGES).map(([key, way]) => [key, () => nudge(way)])),
    },
  };
}
