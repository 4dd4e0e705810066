// @ts-check

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, scriptsIn, UNCHECKED } from "./scripts.js";

test("every new script asks to have its types checked", () => {
  const fresh = scriptsIn("service/web").filter((path) => !UNCHECKED.includes(path));
  const asks = (path) => readFileSync(join(ROOT, path), "utf8").startsWith("// @ts-check");
  assert.ok(fresh.length);
  assert.deepEqual(
    fresh.filter((path) => !asks(path)),
    [],
  );
});
