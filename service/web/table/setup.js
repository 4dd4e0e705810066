// The home page: who plays, with which cards, and through which camera.

import { fill, h, toast } from "../common/dom.js";
import { signInNote } from "../common/entry.js";
import { cleanName, enterMovesOn, namesDiffer } from "../common/names.js";
import { recall, remember } from "../common/storage.js";
import { palmPicture, replay } from "../common/strokes.js";
import { PALM_HELP } from "../help/palm_help.js";
import { firstSteps, rulesButton } from "../help/panel.js";
import { recordingEntry } from "../recording/entry.js";
import { checkbox } from "./parts.js";
import { t } from "./phrases.js";

const FEWEST = 2;
const MOST = 10;
const MOST_ROUNDS = 10;
const NAMED_LEVELS = ["blue", "green", "red", "purple", "saved"];

/** The game in a picture: a star that turns into a house. */
// prettier-ignore
const STORY = [
  [[[50, 0], [62, 35], [99, 36], [70, 58], [80, 94], [50, 73], [20, 94], [30, 58], [1, 36], [38, 35], [50, 0]]],
  [[[50, 0], [68, 28], [98, 40], [78, 56], [84, 94], [50, 85], [17, 95], [22, 57], [2, 41], [33, 27], [50, 0]]],
  [[[50, 0], [98, 44], [83, 45], [84, 95], [17, 94], [17, 46], [2, 45], [50, 0]]],
];

function playerList(names, onEdit) {
  const element = h("div", { class: "stack", onkeydown: enterMovesOn });

  function edit(change, focus) {
    change();
    onEdit();
    show();
    element.querySelector(`[data-key="${focus}"]`)?.focus();
  }

  function row(name, seat) {
    const n = seat + 1;
    const label = t("player", { n });
    const oninput = ({ target }) => (names[seat] = target.value);
    const small = (key, mark, disabled, onclick) =>
      h(
        "button",
        {
          type: "button",
          class: "quiet",
          "data-key": `${key}-${seat}`,
          "aria-label": t(key, { n }),
          disabled,
          onclick,
        },
        mark,
      );
    return h(
      "li",
      {},
      h("span", { class: "seat-number", "aria-hidden": true }, n),
      h("input", {
        value: name,
        placeholder: label,
        "aria-label": label,
        "data-key": `name-${seat}`,
        maxlength: 40,
        oninput,
      }),
      small("moveUp", "↑", seat === 0, () =>
        edit(() => names.splice(seat - 1, 2, names[seat], names[seat - 1]), `moveUp-${seat - 1}`),
      ),
      small("remove", "×", names.length <= FEWEST, () => edit(() => names.splice(seat, 1), "add")),
    );
  }

  function show() {
    const onclick = () => edit(() => names.push(""), `name-${names.length}`);
    const add = h(
      "button",
      { type: "button", "data-key": "add", "data-repeats": true, disabled: names.length >= MOST, onclick },
      `+ ${t("addPlayer")}`,
    );
    fill(element, h("ol", { class: "players" }, names.map(row)), add);
  }

  show();
  return h("fieldset", {}, h("legend", {}, t("players")), element);
}

/** Radio buttons for `choices[name]`. An option is `{value, label, help?, level?}`. */
function radios(choices, name, options) {
  if (!options.some(({ value }) => value === choices[name])) choices[name] = options[0].value;
  const option = ({ value, label, help, level }) =>
    h(
      "label",
      { class: "choice", "data-level": level },
      h("input", {
        type: "radio",
        name,
        value,
        checked: value === choices[name],
        oninput: () => (choices[name] = value),
      }),
      h("span", {}, label, help && h("small", {}, help)),
    );
  return h("fieldset", {}, h("legend", {}, t(name)), h("div", { class: "options" }, options.map(option)));
}

function roundsChoice(choices) {
  const counts = Array.from({ length: MOST_ROUNDS }, (_, index) => MOST_ROUNDS - index);
  const options = counts.map((n) => h("option", { value: n, selected: n === choices.rounds }, n));
  const oninput = ({ target }) => (choices.rounds = Number(target.value));
  return h("label", { class: "row rounds-choice" }, t("rounds"), h("select", { name: "rounds", oninput }, options));
}

function hero() {
  const palms = STORY.map((strokes) => palmPicture(strokes));
  requestAnimationFrame(() =>
    palms.forEach((palm, index) => palm.isConnected && replay(palm, { duration: 900, delay: index * 1000 })),
  );
  return h(
    "header",
    { class: "hero stack" },
    h("div", { class: "story" }, palms),
    h("h1", {}, t("title")),
    h("p", { class: "muted" }, t("pitch")),
  );
}

function elsewhere(offers, onPractice, shortcut) {
  const words = (key) => [h("strong", {}, t(key)), h("small", {}, t(`${key}Help`))];
  return h(
    "nav",
    { class: "elsewhere" },
    shortcut,
    h("a", { class: "button", href: "/static/smileys/table.html" }, words("smileys")),
    recordingEntry(),
    offers.owner && h("button", { type: "button", onclick: onPractice }, words("practice")),
    offers.owner && h("a", { href: "/label" }, words("labelling")),
    h("a", { href: "/playground" }, words("playground")),
  );
}

/** What was last typed and chosen, even if no game was started with it. */
export function setupChoices(offers) {
  const kept = recall("setup", {});
  // Whoever has just started Ladon with a camera means to use it.
  const camera = offers.camera && !kept.serverCamera ? "server" : (kept.camera ?? "page");
  const choices = { names: ["", "", "", ""], printed: false, rounds: MOST_ROUNDS, ...kept };
  // Consent is asked afresh for each game.
  return { ...choices, camera, serverCamera: offers.camera, collect: false };
}

export function setupScreen(offers, { onStart, onPractice, games }) {
  const choices = setupChoices(offers);
  const keep = () => remember("setup", choices);
  const list = playerList(choices.names, keep);
  const levels = offers.levels.map((level) => ({
    value: level,
    level,
    label: NAMED_LEVELS.includes(level) ? t(`level.${level}`) : level,
  }));
  const cameras = [offers.camera && "server", "page", offers.lan && "phones", "none"].filter(Boolean);
  const start = h("button", { class: "primary big" }, t("start"));
  const steps = firstSteps(PALM_HELP);

  async function onsubmit(event) {
    event.preventDefault();
    keep();
    const players = choices.names.map((name, seat) => cleanName(name) || t("player", { n: seat + 1 }));
    if (!namesDiffer(players, list)) return;
    start.disabled = true;
    try {
      await onStart({ ...choices, players });
      steps.seen();
    } catch (error) {
      if (error.status === undefined) throw error;
      toast(error.message);
    }
    start.disabled = false;
  }

  const form = h(
    "form",
    { class: "panel setup", onsubmit, oninput: keep, onchange: keep },
    h("div", { class: "stack" }, list, roundsChoice(choices)),
    h(
      "div",
      { class: "stack" },
      radios(choices, "level", levels),
      checkbox(t("printed"), choices.printed, (on) => (choices.printed = on)),
      radios(choices, "scoring", [
        { value: "classic", label: t("classic"), help: t("classicHelp") },
        { value: "camera", label: t("byCamera"), help: t("byCameraHelp") },
      ]),
      radios(
        choices,
        "camera",
        cameras.map((value) => ({ value, label: t(`camera.${value}`) })),
      ),
    ),
    h(
      "footer",
      { class: "onward" },
      offers.owner && checkbox(t("collect"), false, (on) => (choices.collect = on)),
      start,
    ),
  );
  const practise = () => onPractice(choices.camera === "server" ? "server" : "page");
  const others = elsewhere(offers, practise, games.shortcut);
  const home = h("div", { class: "home" }, hero(), form, others, !offers.owner && signInNote(), games.element);
  return { element: [steps.element, home], tools: rulesButton(PALM_HELP) };
}
