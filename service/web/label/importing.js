// Importing gesture files, videos and sittings, one after another. A bad one is reported, and the rest go on.

import { ApiError, request, sleep } from "../common/api.js";
import { h } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { recall, remember } from "../common/storage.js";
import { correctionsPanel } from "./corrections.js";
import { ask, questionIn } from "./import_questions.js";
import { t } from "./phrases.js";
import { failureOf, follow, oneAtATime } from "./work.js";
import { knownWriterOffer } from "./writers.js";

const GESTURE_FILE = /\.(jsonl|ndjson|json|xml|inkml|csv|tsv|gz)$/i;
const PERHAPS_POINTS = /\.(txt|dat|xy)$/i;
const VIDEO_FILE = /\.(mp4|m4v|mov|webm|mkv|avi|mpg|mpeg|mts|ts|3gp|wmv|ogv)$/i;
const SITTING_FILE = /\.zip$/i;
/** Those that the service tells apart by itself. It may err between two code pages. */
const ENCODINGS = ["utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp866"];
const BUSY_WAIT_MS = 2000;

const inTurn = oneAtATime();
const pending = new Set();

/** Files that still wait their turn under this name would bring a deleted writer back. */
export function dropImportsBy(writer) {
  for (const item of pending) item.dropped ||= item.fields.writer.trim().normalize() === writer;
}

/** Make it once: it outlives the view, so that the form stays as it was and an import goes on behind another tab. */
export function importPanel(onImported) {
  const results = h("ul", { class: "imports" });
  const summary = h("p", { id: "import-summary", role: "status", hidden: true });
  const counts = { done: 0, failed: 0, waiting: 0 };
  const writer = h("input", {
    maxlength: 200,
    value: recall("label.importWriter", null, "sessionStorage") ?? recall("label.writer", ""),
    oninput: () => remember("label.importWriter", writer.value, "sessionStorage"),
  });
  const ticks = Object.fromEntries(
    ["keep_clips", "mirror", "air"].map((name) => [name, h("input", { type: "checkbox" })]),
  );

  const encoding = h(
    "select",
    { id: "encoding" },
    h("option", { value: "" }, t("anyEncoding")),
    ENCODINGS.map((name) => h("option", {}, name)),
  );

  function recount(outcome) {
    if (outcome) counts[outcome]++;
    summary.hidden = false;
    summary.className = counts.failed ? "failed" : "";
    summary.textContent = t("importSummary", { ...counts, waiting: pending.size });
  }

  function take(input) {
    const { keep_clips, mirror, air } = ticks;
    const fields = {
      writer: writer.value,
      video: { keep_clips: keep_clips.checked, ...(mirror.checked && { mirror: true }), surface: air.checked ? "air" : "palm" },
      file: { labels: "ask", encoding: encoding.value },
    };
    const wanted = ({ name }) =>
      !name.startsWith(".") && [GESTURE_FILE, PERHAPS_POINTS, VIDEO_FILE].some((kind) => kind.test(name));
    const files = [...input.files].filter((file) => !input.webkitdirectory || wanted(file));
    const answers = new Map();
    const items = files
      .map((file) => ({ file, name: file.webkitRelativePath || file.name, fields, answers, onImported }))
      .sort((a, b) => a.name.localeCompare(b.name));
    if (!pending.size) Object.assign(counts, { done: 0, failed: 0 });
    if (!items.length) results.prepend(h("li", { class: "failed" }, t("nothingToImport")));
    const rows = document.createDocumentFragment();
    for (const item of items) {
      item.status = h("span", {}, h("progress", { value: 0, "aria-label": item.name }));
      rows.append(h("li", {}, h("span", { class: "file" }, item.name), item.status));
      pending.add(item);
      inTurn(async () => {
        const outcome = await importOne(item).finally(() => pending.delete(item));
        recount(outcome);
        if (!pending.size) await onImported();
      });
    }
    results.prepend(rows);
    recount();
    input.value = "";
  }

  const chooser = (id, attributes) =>
    h(
      "label",
      { class: "button" },
      t(id),
      h("input", { id, type: "file", class: "unseen", onchange: (event) => take(event.target), ...attributes }),
    );
  addEventListener("beforeunload", (event) => pending.size && event.preventDefault());
  return h(
    "section",
    { class: "panel stack" },
    h("h2", {}, t("import")),
    h("p", { class: "muted" }, t("importHelp")),
    h("label", { class: "field" }, t("whoDrew"), writer),
    knownWriterOffer(writer),
    h("label", { class: "field" }, t("encoding"), encoding),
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
    summary,
    results,
  );
}

async function importOne(item) {
  const { file, name, status } = item;
  const row = status.parentElement;
  status.firstChild.removeAttribute("value");
  try {
    if (SITTING_FILE.test(name)) {
      const { id, takes, already } = await request("POST", "/v1/sittings/import", { body: form(item, "file") });
      status.replaceChildren("✓ ", h("a", { href: `#sitting/${id}` }, t(already ? "sittingThere" : "sittingIn", { takes })));
      return "done";
    }
    const counts = await (VIDEO_FILE.test(name) || file.type.startsWith("video/") ? cutVideo(item) : readFile(item));
    status.replaceChildren(counts ? `✓ ${t("imported", counts)}` : t("leftOut"));
    if (counts?.encoding) row.append(h("p", { class: "muted read-as" }, readAs(counts)));
    row.append(...(counts?.notes ?? []).map((note) => h("p", { class: "muted" }, noteText(note))));
    if (counts?.corrected) row.append(correctionsPanel(counts, () => applyCorrections(item)));
    return counts && "done";
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.status === 415 && file.webkitRelativePath && PERHAPS_POINTS.test(name)) {
      return status.replaceChildren(t("notPoints"));
    }
    const cause = error.problem.detail?.replace(`${name}: `, "");
    const said = error.message.replace(`${name}: `, "");
    row.className = "failed";
    status.replaceChildren(`✕ ${said}`);
    if (cause && cause !== said && error.status !== 503) {
      row.append(h("details", {}, h("summary", {}, t("theCause")), h("p", { lang: "en" }, cause)));
    }
    return "failed";
  }
}

function form({ file, name, fields, dropped }, part, answers = {}) {
  if (dropped && !SITTING_FILE.test(name)) {
    throw new ApiError(422, { code: "writer_deleted", params: { writer: fields.writer } });
  }
  const body = new FormData();
  const sent = SITTING_FILE.test(name) ? {} : { writer: fields.writer, ...fields[part], ...answers };
  for (const [field, value] of Object.entries(sent)) body.append(field, value);
  body.append(part, file, name);
  return body;
}

async function applyCorrections(item) {
  const done = await request("POST", "/v1/gestures/import", { body: form(item, "file", { ...item.given, update: true }) });
  await item.onImported();
  return done;
}

async function readFile(item) {
  const given = (item.given = {});
  for (;;) {
    try {
      return await request("POST", "/v1/gestures/import", { body: form(item, "file", given) });
    } catch (error) {
      const question = error.problem && questionIn(error.problem);
      if (!question) throw error;
      const known = item.answers.get(question);
      const moreFollow = [...pending].some((other) => other !== item && other.answers === item.answers);
      const isNew = !known || given[known.option] === known.value;
      const answer = isNew ? await ask(item.name, error.problem, moreFollow) : known;
      if (!answer) return null;
      if (answer.forAll) item.answers.set(question, answer);
      given[answer.option] = answer.value;
    }
  }
}

async function cutVideo(item) {
  let job = null;
  while (!job) {
    job = await request("POST", "/v1/gestures/videos", { body: form(item, "video") }).catch((error) => {
      if (!error.problem?.type?.endsWith(":busy")) throw error;
      return sleep(BUSY_WAIT_MS);
    });
  }
  job = await follow(job, ({ progress }) => void (item.status.firstChild.value = progress));
  if (job.state !== "done") throw failureOf(job);
  return job.result;
}

function readAs({ encoding, labels, writers }) {
  return t("readAs", { encoding, labels: labels.join(", ") || "—", writers: writers.join(", ") });
}

function noteText({ code, text, params }) {
  if (`note.${code}` in t.phrases) return t(`note.${code}`, params);
  return language === "en" ? text : t("note.other", { text });
}
