// @ts-check
// Choosing or dropping a video, and sending it.

import { ApiError, apiKey } from "../common/api.js";
import { h } from "../common/dom.js";
import { t } from "./phrases.js";

export const PAGE = "/static/recording/index.html";

/**
 * Only XMLHttpRequest tells how much of a body has gone.
 * @param {string} id
 * @param {File} video
 * @param {{token?: string, onProgress?: (share: number) => void}} options
 * @returns {Promise<void>}
 */
export function sendVideo(id, video, { token, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open("PUT", `/v1/recordings/${encodeURIComponent(id)}/video`);
    call.responseType = "json";
    call.setRequestHeader("Authorization", `Bearer ${token ?? apiKey()}`);
    call.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    call.onloadend = () =>
      call.status === 202 ? resolve() : reject(new ApiError(call.status, call.response ?? { code: "unreachable" }));
    call.send(video);
  });
}

/** @param {(video: File) => void} onVideo */
export function chooseButton(onVideo) {
  const input = h("input", { type: "file", accept: "video/*,.mkv,.mov", hidden: true });
  input.addEventListener("change", () => {
    if (input.files.length) onVideo(input.files[0]);
    input.value = "";
  });
  return [h("button", { class: "primary big", onclick: () => input.click() }, t("choose")), input];
}

/**
 * While `zone` is in the page, a file may be dropped anywhere on that page.
 * @param {HTMLElement} zone
 * @param {(video: File) => void} onVideo
 */
export function takeDrops(zone, onVideo) {
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!zone.isConnected || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.style.borderColor = type === "dragover" ? "var(--accent)" : "";
      if (type === "drop" && !document.querySelector("dialog[open]")) onVideo(event.dataTransfer.files[0]);
    });
  }
  return zone;
}

/** @param {string} label */
export function progressBar(label) {
  const bar = h("progress", { max: 1, "aria-label": label, style: { width: "100%", "accent-color": "var(--accent)" } });
  const percent = h("span", {});
  /** @param {number} share */
  const show = (share) => {
    bar.value = share;
    percent.textContent = `${Math.floor(100 * share)}%`;
  };
  return { parts: [h("h1", {}, label), bar, percent], show };
}
