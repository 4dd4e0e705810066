// Space moves on. It presses the screen's main button, unless someone has walked to another control with Tab.

import { typing } from "../common/dom.js";
import { settle } from "../common/presses.js";

let tabbed = false;
let dropping = false;

/** A new screen has a new main button, which Space should press wherever the focus was before. */
export function resetSpace() {
  tabbed = false;
}

/** The element that this key event is for, when it is a Space that belongs to the page. */
export function spaceTarget(event) {
  if (event.code !== "Space" || typing(event)) return null;
  const target = document.querySelector("main [data-space]");
  const ownsKey = tabbed && event.target !== target && event.target.closest?.("button, a, summary");
  return ownsKey ? null : target;
}

/** The second half of a double Space reaches nothing, nor does one that was meant for the screen before. */
function dropStraySpace(event) {
  if (event.code !== "Space" || event.target.closest?.("input, select, textarea")) return;
  if (event.type === "keydown" && !event.repeat) {
    dropping = Boolean(document.querySelector("[data-settling]"));
    // The mark is on the head, which has no buttons for it to hold back.
    if (!dropping) settle(document.head);
  }
  if (!dropping) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function listenForSpace() {
  for (const type of ["keydown", "keyup"]) addEventListener(type, dropStraySpace, { capture: true });
  addEventListener("pointerdown", resetSpace);
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") tabbed = true;
    const target = spaceTarget(event);
    if (!target) return;
    event.preventDefault();
    // Or the release would press the button that the mouse last used.
    if (event.target !== target) event.target.blur?.();
    if (!event.repeat) target.click();
  });
  addEventListener("keyup", (event) => spaceTarget(event) && event.preventDefault());
}
