// @ts-check
// A browser sends no camera frames to a page that is out of sight, so a page that films has to say when it was.

import { t } from "./phrases.js";

/**
 * While the page is hidden and `filming()`, its tab says so. Gives a function that stops listening.
 * @param {() => unknown} filming
 * @param {{onHide?: () => void, onBack: (notice: string) => void}} listeners
 */
export function noticeHiding(filming, { onHide, onBack }) {
  /** @type {{at: number, title: string} | null} */
  let hidden = null;

  function changed() {
    if (document.hidden && !hidden && filming()) {
      hidden = { at: Date.now(), title: document.title };
      document.title = `⚠ ${t("cameraBlind")}`;
      onHide?.();
    } else if (!document.hidden && hidden) {
      const { at, title } = hidden;
      hidden = null;
      document.title = title;
      onBack(t("wasHidden", { n: Math.max(1, Math.ceil((Date.now() - at) / 1000)) }));
    }
  }

  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}
