// Training, its report, and the model versions.

import { request } from "../common/api.js";
import { fill, h } from "../common/dom.js";
import { language } from "../common/i18n.js";
import { t } from "./phrases.js";
import { showing } from "./recorded_files.js";
import { loadCounts } from "./symbols.js";
import { attempt, failureOf, follow, loading } from "./work.js";

const FEWEST_GESTURES = 10;

export function trainView() {
  const [control, versions, report] = ["control", "versions", "report"].map((id) =>
    h("section", { id, class: "panel stack", hidden: true }),
  );
  let models, counts;
  let job = null;
  let viewed = null;

  async function refresh() {
    [models, counts] = await Promise.all([request("GET", "/v1/models"), loadCounts()]);
    render();
  }

  async function watch(started) {
    job = await follow(started, (now) => {
      job = now;
      renderControl();
      return control.isConnected;
    });
    viewed = job.result?.version ?? viewed;
    renderControl();
    await loading(report, refresh);
    report.hidden &&= !report.firstChild;
  }

  const call = (method, path, json) => () => attempt(() => request(method, path, { json }).then(refresh));
  const start = () => attempt(async () => watch(await request("POST", "/v1/training")));
  const rollBack = () =>
    attempt(() => request("POST", "/v1/models/rollback", { json: { active: models.active } }).finally(refresh));
  const bar = h("progress", { "aria-label": t("tab.train") });
  const stage = h("span", { class: "muted" });
  const running = h(
    "div",
    { class: "row" },
    bar,
    stage,
    h("button", { onclick: () => call("POST", `/v1/jobs/${job.id}/stop`)() }, t("stop")),
  );

  function renderControl() {
    if (job?.state === "running") {
      bar.value = job.progress;
      stage.textContent = t(job.unreachable ? "stillAsking" : `stage.${job.stage ?? "reading"}`);
      if (running.isConnected) return; // A button that is replaced under the mouse loses its click.
    }
    const having = (tallies) => tallies.filter(({ confirmed }) => confirmed).length;
    const facts = { gestures: counts.all.confirmed, symbols: having(counts.labels), writers: having(counts.writers) };
    const obstacle =
      facts.gestures < FEWEST_GESTURES || facts.symbols < 2 ? "tooFew" : !models.can_train && "noPyTorch";
    fill(
      control,
      h("h2", {}, t("fineTune")),
      h("p", {}, t("trainHelp")),
      h(
        "dl",
        { class: "figures" },
        Object.entries(facts).map(([name, n]) => h("div", {}, h("dd", {}, String(n)), h("dt", {}, t(name, { n })))),
      ),
      obstacle && h("p", { class: "notice" }, t(obstacle, { n: FEWEST_GESTURES, install: models.install })),
      job?.state === "failed" && h("p", { class: "notice", role: "alert" }, failureOf(job).message),
      job?.state === "stopped" && h("p", { class: "notice" }, t("trainingStopped")),
      job?.state === "running"
        ? running
        : h(
            "div",
            {},
            h("button", { id: "train", class: "primary big", disabled: Boolean(obstacle), onclick: start }, t("train")),
          ),
    );
  }

  function versionRow({ version, created }) {
    const view = () => {
      viewed = version;
      render();
    };
    const use = h("button", { class: "quiet", onclick: call("PUT", "/v1/models/active", { version }) }, t("use"));
    return h(
      "tr",
      { "data-version": version },
      h(
        "th",
        { scope: "row" },
        created ? h("button", { class: "quiet link", "data-key": version, onclick: view }, version) : t("shipped"),
      ),
      h(
        "td",
        { class: "muted" },
        created && new Date(created * 1000).toLocaleString(language, { dateStyle: "short", timeStyle: "short" }),
      ),
      h("td", {}, version === models.active ? h("strong", { class: "good" }, `✓ ${t("active")}`) : use),
    );
  }

  function render() {
    renderControl();
    const refused = models.active !== "shipped" && models.active !== models.serving;
    fill(
      versions,
      h("h2", {}, t("models")),
      refused && h("p", { class: "notice", role: "alert" }, t("refused", models)),
      h(
        "div",
        { class: "scrolling" },
        h("table", {}, h("tbody", {}, [...models.versions, { version: "shipped" }].map(versionRow))),
      ),
      models.rollback_to &&
        h("div", {}, h("button", { id: "rollback", onclick: rollBack }, t("rollBack"))),
    );
    const model = models.versions.find(({ version }) => version === viewed) ?? models.versions[0];
    fill(report, model && reportOf(model.report));
    control.hidden = versions.hidden = false;
    report.hidden = !model;
  }

  control.hidden = false;
  loading(control, async () => {
    await refresh();
    const under = (await request("GET", "/v1/jobs")).find(
      ({ kind, state }) => kind === "training" && state === "running",
    );
    if (under) await watch(under);
  });
  return { element: h("div", { class: "stack" }, h("div", { class: "halves" }, control, versions), report) };
}

function reportOf({ version, compared_with, verdict, split, held_back, general }) {
  const row = (name, test, count) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, t(name, { n: test.trials })),
      ["before", "after"].map((side) => h("td", {}, String(test[side][count]))),
    );
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, t("errors")),
    [compared_with, version].map((name) => h("th", { scope: "col" }, name)),
  );
  const rows = [
    row("heldBack", held_back, "errors"),
    row("trackers", held_back, "tracker_errors"),
    row("general", general, "errors"),
  ];
  return [
    h("h2", { class: verdict === "better" && "good" }, t(`verdict.${verdict}`, { version })),
    h("p", {}, t(`split.${split.by}`, { learned: split.learned.gestures, held: split.held_back.gestures })),
    h("div", { class: "scrolling" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows))),
    h("p", { class: "muted" }, t("confusion")),
    showing(h("img", { class: "confusion", alt: t("confusion") }), `/v1/models/${encodeURIComponent(version)}/confusion`),
  ];
}
