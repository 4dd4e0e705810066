// The strip at the top of every page.

import { h } from "./dom.js";
import { switchLanguage } from "./i18n.js";
import { t } from "./phrases.js";

/** The name, which leads home unless `home` is false, then `children`, then the other language. */
export function masthead({ home = true } = {}, ...children) {
  const brand = [h("img", { src: "/static/common/icon.svg", alt: "" }), h("span", {}, t("brand"))];
  return h(
    "header",
    { class: "masthead" },
    home ? h("a", { class: "brand", href: "/" }, brand) : h("span", { class: "brand" }, brand),
    children,
    h("button", { class: "quiet", type: "button", onclick: switchLanguage }, t("otherLanguage")),
  );
}
