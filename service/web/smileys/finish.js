// The photo finish: the slap again, slowly, with each name lighting up as its hand lands.

import { sleep } from "../common/api.js";
import { h } from "../common/dom.js";
import { t } from "./phrases.js";

const SLOWER = 8;
const BEFORE_SECONDS = 0.25;
const AFTER_SECONDS = 0.12;
const LONGEST_SECONDS = 1;
const HOLD_MS = 4000;

/** A name at the rim of a `.scene`. A bearing is in degrees, clockwise from the right. */
export function nameTag(tag, name, bearing) {
  const element = h(tag, { class: "tag" }, name);
  const turnTo = (degrees) => {
    element.style.setProperty("--x", Math.cos((degrees * Math.PI) / 180).toFixed(3));
    element.style.setProperty("--y", Math.sin((degrees * Math.PI) / 180).toFixed(3));
  };
  turnTo(bearing);
  return { element, turnTo };
}

function call({ slowest, reason, names, order }) {
  if (slowest !== null) return t("slowest", { name: names[slowest] });
  if (reason !== "missing_hands") return t("tooClose");
  return t("missingHands", { names: names.filter((_, seat) => !order.includes(seat)).join(", ") });
}

function ranking({ order, times, names, slowest }) {
  const behind = (seat) => t("behind", { ms: 10 * Math.round((times[seat] - times[order[0]]) * 100) });
  const row = (seat) =>
    h("li", { class: seat === slowest && "slowest" }, h("strong", {}, names[seat]), " ", h("span", {}, behind(seat)));
  return h("ol", { class: "ranking" }, order.map(row));
}

/** `onShown` is called a little after it has played through, unless someone has taken the controls. */
export function photoFinish(verdict, { onShown } = {}) {
  const { order, times, names, bearings } = verdict;
  const [first, last] = [times[order[0]], times[order.at(-1)]];
  const start = Math.max(first - BEFORE_SECONDS, last - LONGEST_SECONDS);
  const frames = verdict.frames.filter(({ t }) => t >= start && t <= last + AFTER_SECONDS);
  const pictures = frames.map(({ jpeg }) => createImageBitmap(jpeg));
  const canvas = h("canvas", { role: "img", "aria-label": t("photoFinish") });
  const tags = names.map((name, seat) => nameTag("span", name, bearings[seat]).element);
  const slider = h("input", {
    type: "range",
    min: 0,
    max: frames.length - 1,
    value: 0,
    "aria-label": t("moment"),
    oninput: scrub,
  });
  let playing = null;

  async function showFrame(index) {
    const picture = await pictures[index];
    Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d").drawImage(picture, 0, 0);
    tags.forEach((tag, seat) => tag.classList.toggle("landed", times[seat] !== null && times[seat] <= frames[index].t));
  }

  function scrub() {
    playing = null;
    showFrame(slider.valueAsNumber);
  }

  async function play(then) {
    const run = (playing = Symbol());
    for (const [index, frame] of frames.entries()) {
      slider.value = index;
      await showFrame(index);
      await sleep(frames[index + 1] ? (frames[index + 1].t - frame.t) * SLOWER * 1000 : HOLD_MS);
      if (playing !== run) return;
    }
    then?.();
  }

  play(onShown);
  return h(
    "div",
    { class: "finish stack" },
    h("h2", {}, call(verdict)),
    h("div", { class: "scene" }, canvas, tags),
    h("div", { class: "row" }, slider, h("button", { onclick: () => play() }, t("again"))),
    ranking(verdict),
  );
}
