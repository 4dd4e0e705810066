// The labelling page: five views, chosen by the address's fragment.

import { fill, h } from "../common/dom.js";
import { enter } from "../common/entry.js";
import { masthead } from "../common/masthead.js";
import { dropDoublePresses } from "../common/presses.js";
import { explainRefusalsWith } from "../common/refusals.js";
import { dataView } from "./data.js";
import { listenForKeys } from "./keys.js";
import { t } from "./phrases.js";
import { recordView } from "./record.js";
import { reviewView } from "./review.js";
import { sittingView } from "./sittings.js";
import { loadSymbols } from "./symbols.js";
import { trainView } from "./train.js";

/** A view is `{element, keys, close}`; the last two are optional. */
const VIEWS = { record: recordView, review: reviewView, data: dataView, train: trainView, sitting: sittingView };
const NAMES = Object.keys(VIEWS);

const main = document.querySelector("main");
const links = NAMES.map((name, index) => h("a", { href: `#${name}`, title: `Shift+${index + 1}` }, t(`tab.${name}`)));
const tabKeys = Object.fromEntries(
  NAMES.map((name, index) => [`Shift+Digit${index + 1}`, () => (location.hash = name)]),
);
let view = null;

function show() {
  const [wanted, ...rest] = location.hash.slice(1).split("/");
  const name = NAMES.includes(wanted) ? wanted : NAMES[0];
  view?.close?.();
  view = VIEWS[name](rest);
  links.forEach((link, index) => link.setAttribute("aria-current", NAMES[index] === name ? "page" : "false"));
  document.title = `${t(`tab.${name}`)} · Ladon`;
  fill(main, h("h1", { class: "unseen" }, t(`tab.${name}`)), view.element);
  main.focus({ preventScroll: true });
}

explainRefusalsWith(t);
dropDoublePresses();
document.body.prepend(masthead({}, h("nav", { class: "tabs" }, links)));
await enter(main, "Ladon", { ownerOnly: true });
try {
  await loadSymbols();
  show();
  addEventListener("hashchange", show);
  listenForKeys(() => ({ ...tabKeys, ...view.keys }));
} catch (error) {
  if (error.status === undefined) throw error;
  fill(main, h("p", { class: "notice", role: "alert" }, error.message));
}
