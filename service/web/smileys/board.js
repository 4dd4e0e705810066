// What everybody may see: the stock, the pile and the seats. The table screen and the phones lay it out differently.

import { h, s } from "../common/dom.js";
import { cardBack, cardPicture } from "./cards.js";
import { t } from "./phrases.js";

const MOST_BACKS = 8;

export function piles(view, previous) {
  const fresh = previous && previous.top.id !== view.top.id;
  return h(
    "div",
    { class: "piles" },
    h(
      "figure",
      { class: ["stock", !view.stock && "empty"] },
      cardBack(),
      h("figcaption", {}, t("stock", { n: view.stock })),
    ),
    h(
      "figure",
      { class: ["top", fresh && "fresh"] },
      cardPicture(view.top),
      h("figcaption", {}, t("pile", { n: view.pile })),
    ),
  );
}

export function direction(view) {
  const arrow = s("path", { d: "M19 15A8 8 0 1 1 18 7M19 2V8H13" });
  const picture = s(
    "svg",
    { class: view.direction < 0 && "backwards", viewBox: "0 0 24 24", "aria-hidden": true },
    arrow,
  );
  return h("p", { class: "direction" }, picture, h("span", {}, t(view.direction > 0 ? "clockwise" : "anticlockwise")));
}

/** Each seat knows its place on a circle, clockwise from the bottom, as `--x` and `--y`. */
export function seats(view) {
  return h(
    "ol",
    { class: "seats" },
    view.players.map((name, seat) => {
      const angle = Math.PI / 2 + (2 * Math.PI * seat) / view.players.length;
      const count = view.counts[seat];
      const active = seat === view.turn && view.phase !== "slap";
      return h(
        "li",
        {
          "data-seat": seat,
          "aria-current": active || null,
          style: { "--x": Math.cos(angle).toFixed(3), "--y": Math.sin(angle).toFixed(3) },
        },
        h("strong", {}, name),
        view.bots.includes(seat) && h("small", { class: "bot" }, t(view.left.includes(seat) ? "botTookOver" : "bot")),
        h("span", { class: "fan" }, Array.from({ length: Math.min(count, MOST_BACKS) }, cardBack)),
        h("span", { class: "count" }, t("cardCount", { n: count })),
        badge(view, seat),
      );
    }),
  );
}

function badge(view, seat) {
  if (view.slapped.includes(seat)) return h("em", {}, `✓ ${t("slapped")}`);
  return view.phase !== "over" && view.called.includes(seat) && h("em", {}, t("last"));
}
