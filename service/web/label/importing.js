// Importing gesture files and videos, one after another. A bad one is reported, and the rest go on.

import { ApiError, request, sleep } from "../common/api.js";
import { h } from "../common/dom.js";
import { recall } from "../common/storage.js";
import { t } from "./phrases.js";
import { follow, oneAtATime } from "./work.js";

const GESTURE_FILE = /\.(jsonl|ndjson|json|xml|csv|tsv|gz)$/i;
const VIDEO_FILE = /\.(mp4|m4v|mov|webm|mkv|avi|mpg|mpeg|mts|ts|3gp|wmv|ogv)$/i;
const BUSY_WAIT_MS = 2000;

// They outlive the view, so that an import goes on behind another tab.
const results = h("ul", { class: "imports", "aria-live": "polite" });
const inTurn = oneAtATime();

export function importPanel(onImported) {
  const writer = h("input", { maxlength: 200, value: recall("label.writer", "") });
  const ticks = Object.fromEntries(
    ["keep_clips", "mirror", "air"].map((name) => [name, h("input", { type: "checkbox" })]),
  );

  function take(input) {
    const { keep_clips, mirror, air } = ticks;
    const fields = {
      writer: writer.value,
      keep_clips: keep_clips.checked,
      mirror: mirror.checked,
      surface: air.checked ? "air" : "palm",
    };
    const wanted = ({ name }) => !name.startsWith(".") && (GESTURE_FILE.test(name) || VIDEO_FILE.test(name));
    const files = [...input.files].filter((file) => !input.webkitdirectory || wanted(file));
    if (!files.length) results.append(h("li", { class: "failed" }, t("nothingToImport")));
    for (const file of files.sort((a, b) => a.name.localeCompare(b.name))) {
      const status = h("span", {}, h("progress", { value: 0, "aria-label": file.name }));
      results.append(h("li", {}, h("span", { class: "file" }, file.name), status));
      inTurn(() => importOne(file, fields, status).then(onImported));
    }
    input.value = "";
  }

  const chooser = (id, attributes) =>
    h(
      "label",
      { class: "button" },
      t(id),
      h("input", { id, type: "file", class: "unseen", onchange: (event) => take(event.target), ...attributes }),
    );
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("import")),
    h("p", { class: "muted" }, t("importHelp")),
    h("label", { class: "field" }, t("whoDrew"), writer),
    h(
      "div",
      { class: "ticks" },
      Object.entries(ticks).map(([name, box]) => h("label", {}, box, t(name))),
    ),
    h(
      "div",
      { class: "row" },
      chooser("chooseFiles", { multiple: true }),
      chooser("chooseFolder", { webkitdirectory: true }),
    ),
    results,
  );
}

async function importOne(file, fields, status) {
  const isVideo = VIDEO_FILE.test(file.name) || file.type.startsWith("video/");
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  body.append(isVideo ? "video" : "file", file, file.name);
  status.firstChild.removeAttribute("value");
  try {
    const counts = isVideo
      ? await cutVideo(body, status.firstChild)
      : await request("POST", "/v1/gestures/import", { body });
    status.replaceChildren(`✓ ${t("imported", counts)}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    status.parentElement.className = "failed";
    status.replaceChildren(`✕ ${error.message.replace(`${file.name}: `, "")}`);
  }
}

async function cutVideo(body, bar) {
  let job = null;
  while (!job) {
    job = await request("POST", "/v1/gestures/videos", { body }).catch((error) => {
      if (!error.problem?.type?.endsWith(":busy")) throw error;
      return sleep(BUSY_WAIT_MS);
    });
  }
  job = await follow(job, ({ progress }) => void (bar.value = progress));
  if (job.state !== "done") throw new ApiError(422, { detail: job.error ?? t("stopped") });
  return job.result;
}
