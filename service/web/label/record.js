// Prompted recording: it shows a symbol, saves what is drawn under that name, and shows the next.

import { request } from "../common/api.js";
import { fill, h, toast } from "../common/dom.js";
import { recall, remember } from "../common/storage.js";
import { symbolPicture } from "../common/strokes.js";
import { cameraInput, padInput } from "./inputs.js";
import { keyButton } from "./keys.js";
import { t } from "./phrases.js";
import { confirmedCounts, loadCounts, makeSymbol, pickSymbols, pictureOf, shortName, symbols } from "./symbols.js";
import { oneAtATime } from "./work.js";
import { knownWriterOffer, knownWriters } from "./writers.js";

const FIRST_PROMPTS = 10;
const RECENT_SHOWN = 8;

/** A sitting lasts until the page is loaded again. */
const sitting = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000)
  .toISOString()
  .slice(0, 16)
  .replace("T", " ");

let made = null;

/** It is made once, so that the count, Undo and a drawing on the pad are still there after a look at another tab. */
export function recordView() {
  made ??= makeView();
  made.open();
  return made;
}

/** What this writer drew can no longer be taken back, or saved late. */
export function forgetWriter(name) {
  made?.forget(name);
}

function makeView() {
  const inTurn = oneAtATime();
  const remembered = recall("label.prompts", []).filter((name) => symbols.has(name));
  const pictured = [...symbols.keys()].filter((name) => symbols.get(name));
  const prompts = new Set(remembered.length ? remembered : pictured.slice(0, FIRST_PROMPTS));
  let saved = [];
  let unsaved = [];
  let prompt = [...prompts][0];
  let source = recall("label.input") === "camera" ? "camera" : "pointer";
  let input = null;
  const pad = padInput(save);
  const inputs = { pointer: () => pad, camera: () => cameraInput(save, () => prompt) };

  const writer = h("input", {
    id: "writer",
    maxlength: 200,
    value: recall("label.writer", ""),
    oninput: () => remember("label.writer", writer.value),
    onkeydown: (event) => event.key === "Enter" && writer.blur(),
  });
  const [switcher, asked, surface, chosen, recent] = ["row", "panel prompt", "panel", "stack", "stack"].map((name) =>
    h("div", { class: name }),
  );

  function useInput(name) {
    input?.close?.();
    source = name;
    remember("label.input", name);
    input = inputs[name]();
    fill(surface, input.element);
    const button = (known) =>
      h("button", { "data-key": known, "aria-pressed": known === name, onclick: () => useInput(known) }, t(known));
    fill(switcher, Object.keys(inputs).map(button));
  }

  /** Gives whether the drawing was taken. One that was seen badly, or is not like its symbol, waits for review. */
  function save({ strokes, landmarks, trouble }, label = prompt) {
    if (!writer.value.trim()) {
      toast(t("whoFirst"));
      writer.focus();
      return false;
    }
    const drawing = { label, trouble, gesture: { strokes, landmarks, writer: writer.value, sitting, source } };
    unsaved.push(drawing);
    if (!trouble && label === prompt) show(neighbour(1));
    send(drawing);
    return true;
  }

  /** One that fails stays on the page until it is saved or thrown away. */
  function send(drawing) {
    const { label, trouble, gesture } = drawing;
    drawing.failed = false;
    inTurn(async () => {
      if (!unsaved.includes(drawing)) return;
      try {
        if (trouble) {
          const gestures = [{ ...gesture, suggested: label, suggested_by: "prompt" }];
          await request("POST", "/v1/gestures/queue", { json: { gestures } });
          toast(t("queuedInstead"));
        } else {
          const stored = await request("POST", "/v1/gestures", { json: { ...gesture, label, prompted: true } });
          saved.push({ ...stored, label });
          knownWriters.add(stored.writer);
          if (stored.confirmed) count(label, 1);
          else toast(t("unlikeItsSymbol", { name: shortName(label) }));
        }
        unsaved = unsaved.filter((other) => other !== drawing);
      } finally {
        drawing.failed = true;
        render();
      }
    });
  }

  /** Take the last one back, and ask for its symbol again. Marked, it still counts among the tracker's errors. */
  function takeBack(mark) {
    input?.flush?.();
    inTurn(async () => {
      const last = saved.at(-1);
      if (unsaved.at(-1)?.failed) return mark || show(unsaved.pop().label);
      if (!last) return;
      const path = `/v1/gestures/${last.id}`;
      const json = { label: last.label, mark };
      await (mark ? request("POST", `${path}/verdict`, { json }) : request("DELETE", path)).catch((error) => {
        if (error.status !== 404) throw error;
      });
      saved.pop();
      if (last.confirmed) count(last.label, -1);
      show(last.label);
    });
  }

  function count(name, change) {
    confirmedCounts.set(name, (confirmedCounts.get(name) ?? 0) + change);
  }

  function neighbour(step) {
    const names = [...prompts];
    return names.at((names.indexOf(prompt) + step) % names.length) ?? prompt;
  }

  function move(step) {
    ask(neighbour(step));
  }

  function ask(name) {
    input?.flush?.();
    show(name);
  }

  function show(name) {
    prompt = name;
    prompts.add(name);
    remember("label.prompts", [...prompts]);
    render();
  }

  async function choose() {
    input?.flush?.();
    await pickSymbols(prompts);
    ask(prompts.has(prompt) || !prompts.size ? prompt : [...prompts][0]);
  }

  async function invent() {
    input?.flush?.();
    ask((await makeSymbol()) ?? prompt);
  }

  function render() {
    fill(
      asked,
      h("p", { class: "muted" }, t("drawThis")),
      pictureOf(prompt),
      h("h2", { id: "prompt", "data-name": prompt, "aria-live": "polite" }, shortName(prompt)),
      keyButton("→", { class: "quiet", onclick: () => move(1) }, t("skip")),
    );
    const tile = (name) =>
      h(
        "button",
        {
          class: "tile",
          "data-key": name,
          "aria-current": name === prompt,
          "aria-label": `${name}, ${confirmedCounts.get(name) ?? 0}`,
          onclick: () => ask(name),
        },
        pictureOf(name),
        h("span", {}, String(confirmedCounts.get(name) ?? 0)),
      );
    fill(
      chosen,
      h("h3", {}, t("prompts")),
      h("div", { class: "symbol-grid small" }, [...prompts].map(tile)),
      h(
        "div",
        { class: "row" },
        keyButton("C", { onclick: choose }, t("choose")),
        keyButton("N", { onclick: invent }, t("newSymbol")),
      ),
    );
    const thumbnails = saved
      .slice(-RECENT_SHOWN)
      .reverse()
      .map(({ strokes, label, confirmed }) => h("li", { class: confirmed ? "" : "waits" }, symbolPicture(strokes, label)));
    const waiting = saved.filter(({ confirmed }) => !confirmed).length;
    const failed = unsaved.filter((drawing) => drawing.failed);
    const drop = () => {
      unsaved = unsaved.filter((drawing) => !drawing.failed);
      render();
    };
    const retry = () => {
      failed.forEach(send);
      render();
    };
    fill(
      recent,
      failed.length > 0 && [
        h("h3", { id: "unsaved", class: "failed" }, h("span", { role: "alert" }, t("unsaved", { n: failed.length }))),
        h(
          "ul",
          { class: "thumbnails unsaved" },
          failed.map(({ gesture, label }) => h("li", {}, symbolPicture(gesture.strokes, label))),
        ),
        h(
          "div",
          { class: "row" },
          h("button", { class: "primary", onclick: retry }, t("tryAgain")),
          h("button", { class: "quiet", onclick: drop }, t("throwAway")),
        ),
      ],
      h("h3", { id: "saved" }, h("span", { role: "status" }, t("saved", { n: saved.length }))),
      waiting > 0 && h("a", { id: "waiting", href: "#review" }, t("waitInReview", { n: waiting })),
      saved.length > 0 && [
        h("ul", { class: "thumbnails" }, thumbnails),
        h(
          "div",
          { class: "row" },
          keyButton("Z", { onclick: () => takeBack() }, t("undo")),
          saved.at(-1).source === "camera" &&
            keyButton("T", { onclick: () => takeBack("tracked_wrongly") }, t("tracked_wrongly")),
        ),
      ],
    );
  }

  addEventListener("beforeunload", (event) => unsaved.length && event.preventDefault());
  return {
    open() {
      for (const name of prompts) if (!symbols.has(name)) prompts.delete(name);
      useInput(source);
      show(symbols.has(prompt) ? prompt : ([...prompts][0] ?? pictured[0]));
      inTurn(() => loadCounts().then(render));
    },
    forget(name) {
      saved = saved.filter(({ writer }) => writer !== name);
      unsaved = unsaved.filter(({ gesture }) => gesture.writer.trim().normalize() !== name);
    },
    element: h(
      "div",
      { class: "stack" },
      h(
        "div",
        { class: "row spread" },
        h("div", { class: "row" }, h("label", { class: "row" }, t("whoDraws"), writer), knownWriterOffer(writer)),
        switcher,
      ),
      h("div", { class: "recording" }, asked, surface, h("div", { class: "stack aside" }, chosen, recent)),
    ),
    keys: {
      Enter: () => input.submit?.(),
      Escape: () => input.clear?.(),
      Backspace: () => input.clear?.(),
      ArrowRight: () => move(1),
      ArrowLeft: () => move(-1),
      KeyZ: () => takeBack(),
      KeyT: () => saved.at(-1)?.source === "camera" && takeBack("tracked_wrongly"),
      KeyC: choose,
      KeyN: invent,
    },
    close() {
      input.close?.();
      input = null;
    },
  };
}
