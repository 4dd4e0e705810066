// @ts-check

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./scripts.js";

test("whatever is held under a finger is kept from Safari's text selection too", () => {
  const web = join(ROOT, "service/web");
  const sheets = readdirSync(web, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".css"));
  const rules = sheets.flatMap((path) => readFileSync(join(web, path), "utf8").split("}"));
  const held = rules.filter((rule) => rule.includes("user-select"));
  assert.ok(held.some((rule) => rule.includes(".slap-pad")));
  assert.deepEqual(
    held.filter((rule) => !rule.includes("-webkit-user-select")),
    [],
  );
});
