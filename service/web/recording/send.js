// @ts-check
// On a phone: send a video to the computer whose QR code led here.

import { ApiError } from "../common/api.js";
import { keepAwake } from "../common/awake.js";
import { fill, h } from "../common/dom.js";
import { masthead } from "../common/masthead.js";
import { t } from "./phrases.js";
import { chooseButton, progressBar, sendVideo } from "./sending.js";

const screen = h("section", { class: "stack centred" });

/** @param {string} [news] */
function offer(news) {
  const notice = news && h("p", { class: "notice", role: "status" }, news);
  fill(screen, h("h1", {}, t("title")), notice, chooseButton(send), h("p", { class: "muted" }, t("private")));
}

/** @param {File} video */
async function send(video) {
  const [id, token] = location.hash.slice(1).split("/");
  const { parts, show } = progressBar(t("sending"));
  fill(screen, parts, h("p", { class: "muted" }, t("stayHere")));
  try {
    await sendVideo(id, video, { token, onProgress: show });
    offer(t("sent"));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    offer(error.message);
  }
}

document.title = t("title");
document.body.prepend(masthead({ home: false }));
fill(document.querySelector("main"), screen);
keepAwake();
offer();
