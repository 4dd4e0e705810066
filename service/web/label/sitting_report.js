// @ts-check
// A sitting afterwards: how well it was read, what to change, each path over its clip, and its archive.

import { request } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { t as shared } from "../common/phrases.js";
import { symbolPicture } from "../common/strokes.js";
import { t as common } from "./phrases.js";
import { downloadButton } from "./recorded_files.js";
import { t } from "./sitting_phrases.js";
import { readingText, titleOf } from "./sitting_words.js";
import { takeFilm } from "./take_film.js";
import { confirmFirst, loading } from "./work.js";

/** @param {string} id */
export function reportView(id) {
  const element = h("div", { class: "stack" });
  loading(element, async () => {
    const sitting = await request("GET", `/v1/sittings/${id}`);
    const left = sitting.plan.length - sitting.takes.length;
    fill(
      element,
      h(
        "div",
        { class: "row spread" },
        h("h2", {}, titleOf(sitting)),
        left > 0 && h("a", { class: "button primary", href: `#sitting/${id}/film` }, t("recordTheRest", { n: left })),
      ),
      h("div", { class: "halves" }, figures(sitting.report), h("div", { class: "stack" }, advice(sitting), sharing(sitting))),
      h(
        "ul",
        { class: "takes" },
        sitting.takes.map((/** @type {any} */ take) => takeCard(id, take)),
      ),
    );
  });
  return { element };
}

/** @param {any} report */
function figures(report) {
  /** @type {(part: number, whole: number, caption: string) => Element} */
  const figure = (part, whole, caption) => h("div", {}, h("dd", {}, t("partOf", { part, whole })), h("dt", {}, caption));
  /** @param {any} score */
  const row = ({ variety, takes, right }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, t(`variety.${variety}`)),
      h("td", {}, t("partOf", { part: right, whole: takes })),
    );
  return h(
    "section",
    { id: "figures", class: "panel stack" },
    h("h2", {}, t("howWell")),
    h(
      "dl",
      { class: "figures" },
      figure(report.right, report.drawn, t("figure.right")),
      figure(report.sure_but_wrong, report.drawn, t("figure.sureButWrong")),
      figure(report.made_up, report.blank, t("figure.madeUp")),
    ),
    h("div", { class: "scrolling" }, h("table", {}, h("tbody", {}, report.varieties.map(row)))),
  );
}

/** @param {any} sitting */
function advice({ report }) {
  /** @param {string} code */
  const words = (code) => {
    if (`advice.${code}` in t.phrases) return t(`advice.${code}`);
    return `trouble.${code}` in shared.phrases ? shared(`trouble.${code}`) : null;
  };
  /** @type {string[]} */
  const lines = report.advice.map(words).filter(Boolean);
  return h(
    "section",
    { id: "advice", class: "panel stack" },
    h("h2", {}, t("whatToChange")),
    lines.length
      ? h("ul", {}, ...lines.map((line) => h("li", {}, line)))
      : h("p", {}, t(report.drawn ? "nothingToChange" : "nothingRecorded")),
  );
}

/** @param {any} sitting */
function sharing({ id, cropped, consent }) {
  const path = `/v1/sittings/${id}`;
  const whole = h("input", { type: "checkbox" });
  const link = downloadButton({ id: "export" }, t("exportArchive"), () => `${path}/archive?whole=${whole.checked}`);
  const remove = () =>
    confirmFirst(t("deleteSitting"), t("deleteSittingHelp"), common("deleteForGood"), async () => {
      await request("DELETE", path);
      location.replace("#sitting");
    });
  return h(
    "section",
    { class: "panel stack" },
    h("p", { class: "muted" }, t(cropped ? "shareCropped" : "shareWhole")),
    !cropped && h("label", { class: "row" }, whole, t("exportWhole")),
    h("details", {}, h("summary", {}, t("theConsent")), h("p", {}, consent.statement)),
    h("div", { class: "row" }, link, h("button", { class: "quiet", onclick: remove }, common("delete"))),
  );
}

/**
 * @param {string} id
 * @param {any} take
 */
function takeCard(id, take) {
  const path = `/v1/sittings/${id}/takes/${take.number}`;
  const asked = take.card.symbols[take.answer - 1];
  const screen = h("div", { class: "screen" }, !take.size && h("p", { class: "muted" }, t("noClip")));
  if (take.size) {
    loading(screen, async () => {
      const whole = await request("GET", path);
      const film = takeFilm(path, whole);
      film.goTo((whole.frames ?? whole.tracked).findLastIndex((/** @type {any} */ frame) => frame.touching));
      fill(screen, h("button", { "aria-label": t("play"), onclick: () => film.playOrPause(0) }, film.element));
    });
  }
  const words = readingText(take, take.reading);
  return h(
    "li",
    { class: "panel", "data-take": take.number },
    screen,
    h(
      "div",
      { class: "named" },
      asked && symbolPicture(asked.strokes, asked.name),
      h(
        "div",
        {},
        h("p", { class: "muted" }, t("takeTitle", { n: take.number, variety: t(`variety.${take.variety}`) })),
        h("p", { class: words.startsWith("✓") ? "good" : "failed" }, words),
        take.corrected && h("p", { class: "muted" }, t("asCorrected")),
      ),
    ),
    h(
      "p",
      { class: "row" },
      take.size && h("a", { href: `#sitting/${id}/${take.number}` }, t("correct")),
      h("a", { href: `#sitting/${id}/film/${take.number}` }, t("recordAgain")),
    ),
  );
}
