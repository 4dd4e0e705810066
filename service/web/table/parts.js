// Small pieces that several of the table's screens use.

import { h } from "../common/dom.js";
import { t } from "./phrases.js";

/** The button that Space presses. A screen has one at most. */
export function spaceButton(attributes, ...label) {
  const key = h("kbd", { "aria-hidden": true }, t("space"));
  return h("button", { class: "primary big", "data-key": "onward", ...attributes, "data-space": true }, label, key);
}

export function checkbox(label, checked, onChange) {
  const input = h("input", { type: "checkbox", checked, onchange: () => onChange(input.checked) });
  return h("label", { class: "tick" }, input, label);
}

/** Seconds counted down in words. It stands still while a dialog is open. */
export class Countdown {
  element = h("p", { class: "countdown muted", role: "timer" });
  #timer = null;

  constructor(phrase, onDone) {
    Object.assign(this, { phrase, onDone });
  }

  start(seconds) {
    this.stop();
    this.element.textContent = t(this.phrase, { n: seconds });
    this.#timer = setTimeout(() => {
      const left = document.querySelector("dialog[open]") ? seconds : seconds - 1;
      if (left > 0) return this.start(left);
      this.stop();
      this.onDone();
    }, 1000);
  }

  stop() {
    clearTimeout(this.#timer);
    this.element.textContent = "";
  }
}
