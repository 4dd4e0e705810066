// A revealed round as a PNG to share.

import { download, h } from "../common/dom.js";
import { t as common } from "../common/phrases.js";
import { fit, PALM_AREA, PALM_OUTLINE, pathData } from "../common/strokes.js";
import { answerMark, breakWords, foulWords, likenessWords, linksOf, reading, starsOf } from "./chain.js";
import { t } from "./phrases.js";
import { explanation, headline } from "./verdict.js";

const WIDTH = 1400;
const MARGIN = 60;
const HEAD = { words: 185, card: 155 };
const TILE = { width: 236, height: 470, gap: 25 };
const MOST_IN_A_ROW = 5;

export function saveRoundPicture(view, attempt) {
  const links = linksOf(view, attempt);
  const rows = Math.ceil(links.length / MOST_IN_A_ROW);
  const columns = Math.ceil(links.length / rows);
  const head = HEAD.words + (view.card ? HEAD.card : 0);
  const canvas = h("canvas", { width: WIDTH, height: head + rows * (TILE.height + TILE.gap) + MARGIN / 2 });
  const pen = new Pen(canvas.getContext("2d"));
  pen.box(0, 0, canvas.width, canvas.height, { fill: "paper", radius: 0 });
  drawHead(pen, view);
  const left = (WIDTH - columns * (TILE.width + TILE.gap) + TILE.gap) / 2;
  links.forEach((link, index) => {
    const x = left + (index % columns) * (TILE.width + TILE.gap);
    const y = head + Math.floor(index / columns) * (TILE.height + TILE.gap);
    pen.at(x, y, () => drawLink(pen, link));
    if (link.drifted && index % columns) pen.text("≈", x - TILE.gap / 2, y + TILE.height / 2, { size: 30 });
  });
  canvas.toBlob((blob) => download(view.round ? `ladon-round-${view.round}.png` : "ladon-round.png", blob));
}

function drawHead(pen, view) {
  const stars = starsOf(view) !== null && `★ ${t("stars", { n: starsOf(view) })}`;
  const caption = [common("brand"), view.round && t("roundNumber", view), stars].filter(Boolean).join("  ·  ");
  pen.text(caption, WIDTH / 2, 55, { size: 26, colour: "muted" });
  pen.text(headline(view), WIDTH / 2, 118, { size: 50, heading: true });
  pen.text(explanation(view), WIDTH / 2, 158, { size: 24, colour: "muted" });
  view.card?.symbols.forEach(({ strokes }, index) => {
    const x = WIDTH / 2 + (index - 2.5) * 110 + 5;
    const chosen = index + 1 === view.die;
    pen.box(x, 180, 100, 125, { fill: "surface", line: chosen ? "accent" : "line", width: chosen ? 6 : 2 });
    pen.strokes(fit(strokes, { x: x + 18, y: 196, size: 64 }), 4);
    pen.text(index + 1, x + 50, 293, { size: 22 });
  });
}

function drawLink(pen, link) {
  const middle = TILE.width / 2;
  const width = TILE.width - 20;
  pen.box(0, 0, TILE.width, TILE.height, {
    fill: "surface",
    line: link.broke ? "bad" : link.suspect ? "gold" : "line",
    width: breakWords(link) ? 5 : 2,
  });
  pen.text(link.name, middle, 45, { size: 30, heading: true, width });
  pen.at(middle - 100, 65, () => {
    pen.shape(new Path2D(PALM_OUTLINE), { fill: "skin", line: "skin-line", width: 2.5 });
    pen.strokes(fit(link.drawing?.strokes ?? [], PALM_AREA), 5);
  });
  pen.text(reading(link), middle, 342, { size: 22, colour: "muted", width });
  pen.text(likenessWords(link) || "", middle, 372, { size: 22, colour: "muted", width });
  if (link.answer)
    pen.text(`${t("answer", { n: link.answer.symbol })} ${answerMark(link.answer)}`, middle, 410, { size: 26, width });
  const flags = [breakWords(link), ...foulWords(link)].filter(Boolean);
  pen.text(flags.join(" · "), middle, 446, { size: 22, colour: "bad", width });
}

/** A canvas that takes its colours and fonts from the stylesheet's variables. */
class Pen {
  #style = getComputedStyle(document.documentElement);

  constructor(context) {
    this.context = Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center" });
  }

  at(x, y, draw) {
    this.context.translate(x, y);
    draw();
    this.context.translate(-x, -y);
  }

  shape(path, { fill, line, width }) {
    if (fill) Object.assign(this.context, { fillStyle: this.#variable(fill) }).fill(path);
    if (line) Object.assign(this.context, { strokeStyle: this.#variable(line), lineWidth: width }).stroke(path);
  }

  box(x, y, width, height, { radius = 18, ...paint }) {
    const path = new Path2D();
    path.roundRect(x, y, width, height, radius);
    this.shape(path, paint);
  }

  strokes(strokes, width) {
    this.shape(new Path2D(strokes.map(pathData).join("")), { line: "ink", width });
  }

  text(words, x, y, { size, colour = "ink", heading = false, width = WIDTH - 2 * MARGIN }) {
    const font = heading ? `bold ${size}px ${this.#variable("display")}` : `${size}px ${this.#style.fontFamily}`;
    Object.assign(this.context, { font, fillStyle: this.#variable(colour) }).fillText(words, x, y, width);
  }

  #variable(name) {
    return this.#style.getPropertyValue(`--${name}`);
  }
}
