// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { frameAt, inkOnPalm, painted, pinned, spansOf } from "../../service/web/label/take_edits.js";

const none = { pins: [], touches: [] };

test("runs of touching frames become spans", () => {
  assert.deepEqual(spansOf([true, false, true, true]).flat(), [0, 0, 2, 3]);
  assert.deepEqual(spansOf([]), []);
});

test("painting joins, splits and rubs out touches, in either direction", () => {
  const two = painted(painted(none, 9, 6, true), 1, 3, true);
  assert.deepEqual(two.touches.flat(), [1, 3, 6, 9]);
  assert.deepEqual(painted(two, 4, 5, true).touches.flat(), [1, 9]);
  assert.deepEqual(painted(two, 7, 7, false).touches.flat(), [1, 3, 6, 6, 8, 9]);
  assert.deepEqual(painted(two, 20, 0, false).touches, []);
});

test("a frame has one pin at most, and they stay in order", () => {
  const pins = pinned(pinned(pinned(none, 5, [1, 1]), 2, null), 5, [3, 3]);
  assert.deepEqual(pins.pins, [
    { frame: 2, tip: null },
    { frame: 5, tip: [3, 3] },
  ]);
  assert.deepEqual(pinned(pins, 2, undefined).pins, [{ frame: 5, tip: [3, 3] }]);
});

test("ink stays on a palm that moves, turns and comes closer", () => {
  const palm = (wrist, knuckles) => [wrist, ...Array(20).fill(knuckles)];
  const frames = [
    { t: 0, touching: true, palm_px: palm([0, 0], [0, -10]), tip_px: [2, -5] },
    { t: 1, touching: false, palm_px: palm([100, 100], [120, 100]), tip_px: null },
    { t: 2, touching: true, palm_px: null, tip_px: [7, 7] },
  ];
  assert.deepEqual(inkOnPalm(frames, 1, 1), [[[110, 104]]]);
  assert.deepEqual(inkOnPalm(frames, 2, Infinity), [[[2, -5]], [[7, 7]]]);
  assert.deepEqual(
    [-1, 1.5, 9].map((time) => frameAt(frames, time)),
    [0, 1, 2],
  );
});
