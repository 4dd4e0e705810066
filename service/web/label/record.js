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

const FIRST_PROMPTS = 10;
const RECENT_SHOWN = 8;
const INPUTS = { pointer: padInput, camera: cameraInput };

/** A sitting lasts until the page is loaded again. */
const sitting = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000)
  .toISOString()
  .slice(0, 16)
  .replace("T", " ");

export function recordView() {
  const inTurn = oneAtATime();
  const remembered = recall("label.prompts", []).filter((name) => symbols.has(name));
  const pictured = [...symbols.keys()].filter((name) => symbols.get(name));
  const prompts = new Set(remembered.length ? remembered : pictured.slice(0, FIRST_PROMPTS));
  const saved = [];
  let prompt = [...prompts][0];
  let source = recall("label.input") === "camera" ? "camera" : "pointer";
  let input = null;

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
    input = INPUTS[name](save);
    fill(surface, input.element);
    const button = (known) =>
      h("button", { "data-key": known, "aria-pressed": known === name, onclick: () => useInput(known) }, t(known));
    fill(switcher, Object.keys(INPUTS).map(button));
  }

  /** Resolves to whether the drawing was stored. One seen badly is only suggested, and waits for review. */
  function save({ strokes, landmarks, trouble }) {
    if (!writer.value.trim()) {
      toast(t("whoFirst"));
      writer.focus();
      return false;
    }
    const gesture = { strokes, landmarks, writer: writer.value, sitting, source };
    return inTurn(async () => {
      if (trouble) {
        await request("POST", "/v1/gestures/queue", { json: { gestures: [{ ...gesture, suggested: prompt }] } });
        return toast(t("queuedInstead"));
      }
      saved.push(await request("POST", "/v1/gestures", { json: { ...gesture, label: prompt } }));
      count(prompt, 1);
      move(1);
      return true;
    });
  }

  /** Take the last one back, and ask for its symbol again. Marked, it still counts among the tracker's errors. */
  function takeBack(mark) {
    inTurn(async () => {
      const last = saved.at(-1);
      if (!last) return;
      if (mark) await request("POST", `/v1/gestures/${last.id}/verdict`, { json: { label: last.label, mark } });
      else await request("DELETE", `/v1/gestures/${last.id}`);
      saved.pop();
      count(last.label, -1);
      prompt = last.label;
      render();
    });
  }

  function count(name, change) {
    confirmedCounts.set(name, (confirmedCounts.get(name) ?? 0) + change);
  }

  function move(step) {
    const names = [...prompts];
    ask(names.at((names.indexOf(prompt) + step) % names.length));
  }

  function ask(name) {
    prompt = name;
    prompts.add(name);
    remember("label.prompts", [...prompts]);
    render();
  }

  async function choose() {
    await pickSymbols(prompts);
    ask(prompts.has(prompt) || !prompts.size ? prompt : [...prompts][0]);
  }

  async function invent() {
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
          "aria-label": name,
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
      .map(({ strokes, label }) => h("li", {}, symbolPicture(strokes, label)));
    fill(
      recent,
      h("h3", { id: "saved", role: "status" }, t("saved", { n: saved.length })),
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

  useInput(source);
  render();
  inTurn(() => loadCounts().then(render));
  return {
    element: h(
      "div",
      { class: "stack" },
      h("div", { class: "row spread" }, h("label", { class: "row" }, t("whoDraws"), writer), switcher),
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
    close: () => input.close?.(),
  };
}
