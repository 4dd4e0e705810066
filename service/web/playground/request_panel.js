// @ts-check
// The request behind the ranking, to copy.

import { h, toast } from "../common/dom.js";
import { t } from "./phrases.js";
import { SNIPPETS } from "./snippets.js";

const ON_LOOPBACK = /^(localhost|127\.0\.0\.1)$/;

/** @param {() => import("./snippets.js").Body} body */
export function requestPanel(body) {
  let chosen = "curl";
  const code = h("pre", { id: "snippet", tabindex: 0 });
  const buttons = Object.keys(SNIPPETS).map((name) => h("button", { onclick: () => show(name) }, name));

  function show(name = chosen) {
    chosen = name;
    for (const button of buttons) button.setAttribute("aria-pressed", String(button.textContent === name));
    code.textContent = SNIPPETS[name](`${location.origin}/v1/recognize`, body(), !ON_LOOPBACK.test(location.hostname));
  }

  /** Over plain HTTP there is no clipboard. */
  async function copy() {
    try {
      await navigator.clipboard.writeText(code.textContent);
      toast(t("copied"));
    } catch {
      getSelection()?.selectAllChildren(code);
      toast(t("copyByHand"));
    }
  }

  const top = h("div", { class: "row sets" }, h("h2", {}, t("request")), buttons, h("button", { onclick: copy }, t("copy")));
  return { element: h("section", { class: "panel stack request" }, top, code), show };
}
