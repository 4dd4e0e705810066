// Shortcuts go by a key's place and not its letter, so that they work in the Russian layout too.

import { h } from "../common/dom.js";

const MAY_REPEAT = /Arrow|Bracket/;

/** `bindings()` gives `{"KeyZ": action, "Shift+Digit1": action}`. Ctrl+Z counts as Z. */
export function listenForKeys(bindings) {
  addEventListener("keydown", (event) => {
    const code = event.code.replace("NumpadEnter", "Enter").replace("Numpad", "Digit");
    const action = bindings()[event.shiftKey ? `Shift+${code}` : code];
    const modified = event.altKey || ((event.ctrlKey || event.metaKey) && code !== "KeyZ");
    if (!action || modified || belongsToControl(event, code)) return;
    event.preventDefault();
    if (!event.repeat || MAY_REPEAT.test(code)) action();
  });
  // A clicked button would keep the focus, and take the next Enter for itself.
  const blur = (event) => {
    if (event.detail > 0 && document.activeElement.matches("main button")) document.activeElement.blur();
  };
  addEventListener("click", blur, { capture: true });
}

function belongsToControl({ target }, code) {
  if (target.matches("[type=range], [type=checkbox], [type=radio]")) return /Arrow|Space/.test(code);
  if (target.closest("input, select, dialog")) return true;
  return target.matches("button, a, summary") && /Enter|Space/.test(code);
}

/** A button that shows its shortcut. */
export function keyButton(key, attributes, ...children) {
  const all = { type: "button", "aria-keyshortcuts": key, "data-key": key, ...attributes };
  return h("button", all, children, h("kbd", { "aria-hidden": true }, key));
}
