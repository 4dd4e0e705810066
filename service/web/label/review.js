// The review queue: one key for each gesture.

import { request } from "../common/api.js";
import { askForText } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { symbolPicture } from "../common/strokes.js";
import { keyButton } from "./keys.js";
import { t } from "./phrases.js";
import { pointCount, Queue } from "./queue.js";
import { stage } from "./stage.js";
import { pickLabel } from "./symbols.js";
import { choices, MARK_KEYS, proposed, verdictPanel } from "./verdict.js";
import { attempt, failure, follow, oneAtATime } from "./work.js";
import { spellingOf } from "./writers.js";

const LISTINGS = ["waiting", "doubted", "confirmed", "marked"];
/** A larger store takes long enough to check that it waits to be asked. */
const CHECKED_UNASKED = 3000;
const MOST_DOUBTS = 50;
const STRIP = { before: 3, length: 14 };
const TRIM_STEPS = 40;

// They outlive the view, so that undo still works after a look at another tab.
const queue = new Queue();
const inTurn = oneAtATime();

export function reviewView() {
  const [bar, desk, strip] = [h("div", { class: "row" }), h("div", { class: "review" }), h("div", { class: "strip" })];
  let shown = null;
  let sliders = [];
  let doubts = 0;
  let checking = null;

  const act = (action) => inTurn(() => Promise.resolve(action()).finally(render).then(suggest));
  const onCurrent = (action) => act(() => queue.current && action(queue.current));
  const confirm = (label) => label && queue.decide({ label });

  const actions = {
    accept: () => onCurrent((gesture) => confirm(proposed(gesture))),
    choose: (index) => onCurrent((gesture) => confirm(choices(gesture)[index])),
    // A label that only a model suggested is not made a person's by marking the gesture.
    mark: (mark) =>
      onCurrent((g) => queue.decide({ mark, label: g.label ?? (g.suggested_by === "model" ? null : g.suggested) })),
    remove: () => onCurrent(() => queue.remove()),
    undo: () => act(() => queue.undo()),
    step: (by) => act(() => queue.goTo(queue.index + by)),
    relabel() {
      if (!queue.current) return;
      const picked = pickLabel(); // At once, or the first letters typed would be taken for shortcuts.
      onCurrent(async () => confirm(await picked));
    },
    changeWriter() {
      const named = askForText(t("changeWriter"), t("save"), { value: queue.current.writer, maxlength: 200 });
      onCurrent(async () => {
        const writer = (await named) && (await spellingOf(await named));
        if (writer) await queue.changeWriter(writer);
      });
    },
  };

  async function suggest() {
    if (checking === null && (await queue.renewSuggestions().catch(() => false))) render();
  }

  function trim(end, point) {
    queue.setTrim(end, point);
    showTrim();
  }

  function showTrim() {
    sliders.forEach((slider, index) => (slider.value = queue.trim[index]));
    shown.setTrim(queue.trim);
  }

  function nudge(end, direction) {
    inTurn(
      () => queue.current && trim(end, queue.trim[end] + direction * Math.ceil(pointCount(queue.current) / TRIM_STEPS)),
    );
  }

  async function check() {
    const started = await request("POST", "/v1/gestures/check");
    queue.unchecked = false;
    await follow(started, (job) => {
      checking = job.progress;
      renderBar();
      return bar.isConnected;
    }).finally(() => (checking = null));
    await countDoubts();
    if (queue.listing === "doubted" && !queue.current) act(() => queue.open());
    else inTurn(() => (queue.current && !proposed(queue.current) ? suggest().then(render) : suggest()));
  }

  async function countDoubts() {
    doubts = (await request("GET", `/v1/gestures?show=doubted&limit=${MOST_DOUBTS}`)).gestures.length;
    renderBar();
  }

  function open(listing) {
    act(async () => {
      await queue.open(listing);
      const lacksLabels = queue.listing === "waiting" && !queue.gestures.every(proposed);
      if (queue.unchecked && (lacksLabels || queue.counts.total <= CHECKED_UNASKED)) {
        checking = 0;
        attempt(() => check().finally(() => (checking = null)));
      } else attempt(countDoubts);
    });
  }

  function renderBar() {
    if (queue.listing === "doubted") doubts = queue.gestures.length;
    const isKnown = queue.counts && !(queue.error && !queue.current);
    const counts = isKnown ? { ...queue.counts, doubted: doubts < MOST_DOUBTS ? doubts : `${MOST_DOUBTS}+` } : {};
    const tab = (name) =>
      h(
        "button",
        { id: `show-${name}`, "aria-pressed": name === queue.listing, onclick: () => open(name) },
        t(`list.${name}`),
        h("span", { class: "count" }, String(counts[name] ?? "")),
      );
    const mayCheck = queue.unchecked && queue.counts.total > CHECKED_UNASKED;
    fill(
      bar,
      LISTINGS.map(tab),
      checking !== null && h("span", { class: "muted" }, t("checking", { percent: Math.round(100 * checking) })),
      checking === null && mayCheck && h("button", { class: "quiet", onclick: () => attempt(check) }, t("check")),
      keyButton("Z", { class: "end", disabled: !queue.canUndo, onclick: actions.undo }, t("undo")),
    );
  }

  function render() {
    renderBar();
    const gesture = queue.current;
    const first = Math.max(0, queue.index - STRIP.before);
    const thumbnail = ({ strokes }, offset) => {
      const index = first + offset;
      const onclick = () => act(() => queue.goTo(index));
      return h(
        "button",
        { class: "tile", tabindex: -1, "aria-label": index + 1, "aria-current": index === queue.index, onclick },
        symbolPicture(strokes),
      );
    };
    fill(strip, queue.gestures.slice(first, first + STRIP.length).map(thumbnail));
    desk.dataset.id = gesture?.id ?? "";
    if (!gesture && queue.error) return fill(desk, failure(queue.error, () => open(queue.listing)));
    if (!gesture) return fill(desk, h("p", { class: "panel empty" }, t(`empty.${queue.listing}`)));

    shown = stage(gesture);
    sliders = [0, 1].map((end) => {
      const oninput = (event) => trim(end, event.target.valueAsNumber);
      return h("input", { type: "range", id: `trim-${end}`, min: 0, max: pointCount(gesture), oninput });
    });
    const trimming = h(
      "div",
      { class: "trimming" },
      h("label", {}, h("span", {}, t("trimStart"), " ", h("kbd", {}, "[")), sliders[0]),
      h("label", {}, h("span", {}, t("trimEnd"), " ", h("kbd", {}, "]")), sliders[1]),
      keyButton("R", { class: "quiet", onclick: () => shown.play() }, t("replay")),
    );
    fill(
      desk,
      h("div", { class: "panel stack" }, shown.element, trimming),
      h("div", { class: "panel stack" }, verdictPanel(gesture, actions, checking !== null)),
    );
    showTrim();
    shown.play();
  }

  open(queue.listing);
  return {
    element: h("div", { class: "stack" }, bar, desk, strip, h("p", { class: "muted hint" }, t("reviewHint"))),
    keys: {
      Enter: actions.accept,
      KeyL: actions.relabel,
      KeyZ: actions.undo,
      KeyR: () => shown?.play(),
      KeyV: () => open(LISTINGS[(LISTINGS.indexOf(queue.listing) + 1) % LISTINGS.length]),
      Delete: actions.remove,
      Backspace: actions.remove,
      ArrowLeft: () => actions.step(-1),
      ArrowRight: () => actions.step(1),
      BracketLeft: () => nudge(0, 1),
      BracketRight: () => nudge(1, -1),
      "Shift+BracketLeft": () => nudge(0, -1),
      "Shift+BracketRight": () => nudge(1, 1),
      ...Object.fromEntries([0, 1, 2, 3, 4].map((index) => [`Digit${index + 1}`, () => actions.choose(index)])),
      ...Object.fromEntries(Object.entries(MARK_KEYS).map(([key, mark]) => [`Key${key}`, () => actions.mark(mark)])),
    },
  };
}
