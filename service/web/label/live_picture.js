// @ts-check
// The camera's picture with the touches so far drawn over it, and the feed that its frames go to.

import { fill, h, s } from "../common/dom.js";
import { t as shared } from "../common/phrases.js";
import { pathData } from "../common/strokes.js";
import { Feed } from "../palm/feed.js";
import { cameraChoice, Source } from "../table/source.js";
import { t } from "./phrases.js";

/**
 * @param {string} path
 * @param {Record<string, unknown>} wishes
 * @param {(report: any) => void} onReport
 */
export function livePicture(path, wishes, onReport) {
  const film = h("div", { class: ["film", !cameraChoice().mirror && "mirrored"] });
  const overlay = s("svg", { "aria-hidden": true });
  const status = h("p", { id: "camera-status", role: "status" }, t("cameraStarting"));
  const retry = h("button", { hidden: true, onclick: () => source.use("page") }, t("tryAgain"));
  /** @type {number[][][]} */
  let trail = [[]];

  const feed = new Feed(path, /** @type {any} */ ({ wishes, onReport }));
  const source = new Source(feed, () => {
    fill(film, source.camera && [/** @type {any} */ (source.camera).preview(), overlay]);
    retry.hidden = !source.error;
    if (source.error) status.textContent = source.error;
    else if (!feed.wishes.watching) status.textContent = "";
  });

  /** @param {string} text */
  function say(text) {
    if (!source.error && status.textContent !== text) status.textContent = text;
  }

  /**
   * Show what a report says of the view. `ready` is said when nothing is wrong and nobody draws.
   * @param {any} report
   * @param {string} ready
   */
  function show({ type, size, touch, busy, trouble, error }, ready) {
    if (error) return say(error);
    if (!type) return say(t("cameraLost"));
    if (!size) return trouble && say(shared(`trouble.${trouble}`));
    say(trouble ? shared(`trouble.${trouble}`) : busy ? t("cameraDrawing") : ready);
    const last = trail[trail.length - 1];
    if (!busy) trail = [[]];
    else if (touch) last.push(touch);
    else if (last.length) trail.push([]);
    overlay.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
    fill(
      overlay,
      trail.filter((line) => line.length).map((line) => s("path", { class: "track", d: pathData(line) })),
    );
  }

  source.use("page");
  return {
    element: h("div", { class: "stack centred" }, film, status, retry),
    feed,
    show,
    wipe() {
      trail = [[]];
      fill(overlay);
      say("");
    },
    close() {
      source.close();
      feed.close();
    },
  };
}
