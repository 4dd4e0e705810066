// @ts-check
// Names, presses, and the games that a table's browser keeps.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pretendBrowser } from "./browser.js";

pretendBrowser();
const common = (name) => import(`../../service/web/common/${name}.js`);
const { cleanName, repeatedName } = await common("names");
const { isRepeat } = await common("presses");
const { seatsByName } = await common("evening");
const { closeSession, currentSession, forgetGame, keptGame, openSession } = await common("sessions");

test("a pasted name loses its tabs, breaks and half characters, and keeps its emoji", () => {
  assert.equal(cleanName(" Аня\tП.\r\n"), "Аня П.");
  assert.equal(cleanName("Ann 👩‍👧\ud83d"), "Ann 👩‍👧");
});

test("names that sound the same are the same", () => {
  assert.equal(repeatedName(["Майя", "Боря", "маи\u0306я "]), 2);
  assert.equal(repeatedName(["Аня", "Аня П."]), -1);
});

test("a second tap is a repeat only if it is soon and near, and a key is never one", () => {
  const tap = (timeStamp, clientX, detail = 1) => ({ timeStamp, clientX, clientY: 0, detail });
  const repeats = [tap(200, 10), tap(600, 10), tap(200, 90), tap(200, 0, 0)].map((next) => isRepeat(next, tap(0, 0)));
  assert.deepEqual(repeats, [true, false, false, false]);
  assert.ok(isRepeat(tap(0, 0, 2), null));
});

test("phones follow their players to new seats", () => {
  assert.deepEqual(seatsByName(["Вера", "Глеб", "аня"], ["Аня", "Боря", "Вера"]), [2, null, 0]);
});

test("leaving one game neither closes another tab's nor loses its own tokens", () => {
  for (const id of ["older", "newer"]) openSession({ kind: "ladon", game: { id, host_token: id, seats: [] } });
  closeSession("older");
  assert.equal(currentSession("ladon").game.id, "newer");
  assert.equal(keptGame("older").game.host_token, "older");
  forgetGame("newer");
  assert.deepEqual([currentSession("ladon"), keptGame("newer")], [null, undefined]);
});

test("a game that the first release left open in this browser still opens", () => {
  const game = { id: "old", host_token: "t", seats: [] };
  localStorage.setItem("ladon.smileys.game", JSON.stringify(game));
  localStorage.setItem("ladon.table", JSON.stringify({ game, stage: "play" }));
  assert.deepEqual([currentSession("smileys").game, currentSession("ladon").stage], [game, "play"]);
});
