// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { pretendBrowser } from "./browser.js";

pretendBrowser({ language: "ru" });
const { translator } = await import("../../service/web/common/i18n.js");
const { explain, explainRefusalsWith } = await import("../../service/web/common/refusals.js");

const detail = "words in English";

test("a page's own phrase explains a code, with its params", () => {
  explainRefusalsWith(translator({ "refused.taken": ["“{id}” is taken.", "Имя «{id}» занято."] }));
  assert.equal(explain(409, { detail, code: "taken", params: { id: "дом" } }), "Имя «дом» занято.");
  assert.equal(explain(409, { detail, code: "taken" }), "Сейчас это сделать нельзя.");
});

test("a refusal with no phrase is told by its kind or its status, and never in English", () => {
  assert.match(explain(503, { detail, type: "urn:ladon:problem:storage" }), /Хранилище/);
  assert.match(explain(503, { detail, type: "urn:ladon:problem:busy", code: "unheard_of" }), /Судья занят/);
  assert.match(explain(500, {}), /пошло не так/);
});
