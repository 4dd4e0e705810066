// @ts-check

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, mock, test } from "node:test";
import ts from "typescript";
import { Gestures } from "../../service/web/client/ladon.js";
import { ROOT } from "./scripts.js";

const RESULTS = { landmarks: [[{ x: 0.5, y: 0.25, z: -0.1, visibility: 0 }]] };
const PICTURE = { width: 640, height: 480 };
let sockets = [];

class FakeSocket {
  static OPEN = 1;
  readyState = 0;
  sent = [];

  constructor(url) {
    this.url = url;
    sockets.push(this);
  }

  send(text) {
    this.sent.push(JSON.parse(text));
  }

  close() {}

  answer(message) {
    this.onmessage({ data: JSON.stringify(message) });
  }

  open(answer = { type: "ready" }) {
    this.readyState = 1;
    this.onopen();
    this.answer(answer);
  }
}

function started(options = {}) {
  const gestures = new Gestures(["swipe/left", "swipe/right"], { url: "https://cafe.example/ladon", ...options });
  gestures.landmarks(RESULTS, PICTURE, 0);
  return gestures;
}

globalThis.WebSocket = FakeSocket;
beforeEach(() => {
  sockets = [];
  mock.timers.reset();
  mock.timers.enable({ apis: ["setTimeout"] });
});

test("it always says mirror, and drops the frames that come while one is unanswered", () => {
  const gestures = started({ trigger: "pen" });
  sockets[0].open();
  for (const time of [100, 200]) gestures.landmarks(RESULTS, PICTURE, time);
  sockets[0].answer({ type: "dropped" });
  gestures.pen(true);
  gestures.landmarks({}, PICTURE, 300);
  assert.equal(sockets[0].url, "wss://cafe.example/ladon/v1/recognize/live");
  assert.deepEqual(sockets[0].sent, [
    { symbols: ["swipe/left", "swipe/right"], surface: "air", mirror: true },
    { t: 0.1, hands: [[[0.5, 0.25, -0.1]]], size: [640, 480], pen: false },
    { t: 0.3, hands: [], size: [640, 480], pen: true },
  ]);
});

test("only a sure gesture is an event", () => {
  const [gestures, heard] = [started(), []];
  const stop = gestures.on("swipe/left", () => heard.push("left"));
  gestures.on("*", ({ name }) => heard.push(name));
  sockets[0].open();
  const hear = (name, sure) => sockets[0].answer({ type: "recognition", name, sure });
  hear("swipe/left", false);
  hear("swipe/left", true);
  stop();
  hear("swipe/left", true);
  assert.deepEqual(heard, ["left", "swipe/left", "swipe/left"]);
});

test("it comes back after a close, a silence or a busy server, with its newest symbols, until it is closed", () => {
  const states = [];
  const gestures = started({ onConnection: (up) => states.push(up) });
  sockets[0].open();
  sockets[0].onclose();
  gestures.choose(["digit/1", "digit/2"]);
  mock.timers.tick(250);
  mock.timers.tick(10_000);
  mock.timers.tick(500);
  sockets[2].open({ status: 503 });
  mock.timers.tick(1000);
  sockets[3].open();
  assert.deepEqual(sockets[3].sent[0].symbols, ["digit/1", "digit/2"]);
  assert.deepEqual(states, [true, false, true]);
  sockets[3].onclose();
  gestures.close();
  mock.timers.tick(60_000);
  assert.equal(sockets.length, 4);
});

test("a refusal is told once, and not asked for again until the symbols change", () => {
  const errors = [];
  const gestures = started({ onError: (error) => errors.push(error.message) });
  sockets[0].open({ status: 404, detail: "no such symbol" });
  mock.timers.tick(60_000);
  gestures.landmarks(RESULTS, PICTURE);
  assert.deepEqual([errors, sockets.length], [["no such symbol"], 1]);
  gestures.choose(["digit/1", "digit/2"]);
  assert.equal(sockets.length, 2);
});

test("ladon.d.ts is what `npm run client-types` writes", () => {
  let written = "";
  const options = { allowJs: true, declaration: true, emitDeclarationOnly: true, strict: true, types: [] };
  ts.createProgram([join(ROOT, "service/web/client/ladon.js")], { ...options, target: ts.ScriptTarget.ES2023 }).emit(
    undefined,
    (_, text) => (written = text),
  );
  assert.equal(readFileSync(join(ROOT, "service/web/client/ladon.d.ts"), "utf8"), written);
});
