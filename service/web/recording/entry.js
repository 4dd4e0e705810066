// @ts-check
// The way in from the home page, which takes a video that is dropped on it.

import { ApiError, request } from "../common/api.js";
import { dialog, h, toast } from "../common/dom.js";
import { t } from "./phrases.js";
import { PAGE, progressBar, sendVideo, takeDrops } from "./sending.js";

/** @param {File} video */
async function sendAndOpen(video) {
  const { parts, show } = progressBar(t("sending"));
  const box = dialog(t("sending"), parts);
  try {
    const { id } = await request("POST", "/v1/recordings");
    await sendVideo(id, video, { onProgress: show });
    location.assign(`${PAGE}#${id}`);
    box.close();
  } catch (error) {
    box.close();
    if (!(error instanceof ApiError)) throw error;
    toast(error.message);
  }
}

export function recordingEntry() {
  const words = [h("strong", {}, t("title")), h("small", {}, t("entryHelp"))];
  const zone = h("a", { class: "button", href: PAGE, style: { "border-style": "dashed" } }, words);
  return [takeDrops(zone, sendAndOpen), h("a", { href: `${PAGE}#demo` }, t("demo"))];
}
