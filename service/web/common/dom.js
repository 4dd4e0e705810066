// Building pages from elements. Text only ever becomes text nodes, so a player's name cannot become markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected", "muted"]);

function build(element, attributes, children) {
  element.append(...nodes(children));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (PROPERTIES.has(name)) element[name] = value;
    else if (name.startsWith("aria-")) element.setAttribute(name, String(value));
    else if (value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return element;
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child !== null && child !== undefined && child !== false);
}

/** An HTML element: `h("button", {class: ["big", on && "primary"], onclick}, "Go")`. */
export function h(tag, attributes, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** The same for SVG. */
export function s(tag, attributes, ...children) {
  return build(document.createElementNS(SVG, tag), attributes, children);
}

/** Replace what `parent` holds. The keyboard focus follows an element's `id` or `data-key` into the new content. */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement : null;
  const key = focused?.dataset.key;
  parent.replaceChildren(...nodes(children));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
  else if (focused?.id) document.getElementById(focused.id)?.focus();
}

/** A button that is replaced between the touch and the release is not pressed, so equal content is left as it is. */
export function fillIfChanged(parent, ...children) {
  const fresh = h("div", {}, children);
  if (fresh.innerHTML !== parent.innerHTML) fill(parent, [...fresh.children]);
}

/** A short message at the foot of the page, which screen readers speak. */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const element = h("p", { class: "toast", role: "alert" }, text);
  ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).append(element);
  setTimeout(() => element.remove(), 7000);
}

/** A modal dialog, which leaves the page when it closes. */
export function dialog(label, ...children) {
  const element = h("dialog", { class: "stack", "aria-label": label, onclose: () => element.remove() }, children);
  document.body.append(element);
  element.showModal();
  return element;
}

export function download(name, blob) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** True while the key press belongs to a control, and not to the page's shortcuts. */
export function typing(event) {
  return Boolean(event.target.closest?.("input, select, textarea, dialog"));
}
