// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { oneAtATime } from "../../service/web/playground/newest.js";
import { SNIPPETS } from "../../service/web/playground/snippets.js";

test("calls made during a run come to one more run", async () => {
  let runs = 0;
  const run = oneAtATime(async () => void (runs += 1));
  await Promise.all([run(), run(), run(), run()]);
  assert.equal(runs, 2);
});

test("a run that fails does not stop the next", async () => {
  let runs = 0;
  const run = oneAtATime(async () => assert.ok(runs++));
  await assert.rejects(run());
  await run();
  assert.equal(runs, 2);
});

test("a snippet reads a key from the environment only where one is needed", () => {
  for (const snippet of Object.values(SNIPPETS)) {
    const body = { symbols: ["a", "b"], strokes: [] };
    assert.match(snippet("http://127.0.0.1", body, true), /X-API-Key.*LADON_KEY/);
    assert.doesNotMatch(snippet("http://127.0.0.1", body, false), /KEY/i);
  }
});
