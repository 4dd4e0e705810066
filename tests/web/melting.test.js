// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { melting } from "../../service/web/palm/melting.js";

const points = (text) => text.split(" ").map((pair) => pair.split(",").map(Number));
const SQUARE = [points("0,0 80,0 80,80 0,80 0,0")];
const length = (lines) => lines.reduce((sum, [a, b]) => sum + Math.hypot(a[0] - b[0], a[1] - b[1]), 0);

test("it starts as one drawing and ends as the other, with no ink where the finger was lifted", () => {
  const at = melting(SQUARE, [points("0,20 80,20"), points("0,60 80,60")]);
  assert.ok(Math.abs(length([...at(0).kept, ...at(0).fading]) - 320) < 2);
  const end = [...at(1).kept, ...at(1).appearing];
  assert.ok(Math.abs(length(end) - 160) < 1e-6);
  assert.ok(end.every(([a, b]) => Math.abs(a[1] - b[1]) < 1e-9));
});

test("the same shape, begun elsewhere and drawn the other way, keeps still", () => {
  const { kept } = melting(SQUARE, [points("80,80 80,0 0,0 0,80 80,80")])(0.5);
  const offTheEdge = ([x, y]) => Math.min(x, y, 80 - x, 80 - y);
  assert.ok(Math.max(...kept.flat().map(offTheEdge)) < 1.5);
});

test("dots, repeated points and hundreds of strokes give finite lines", () => {
  const dots = Array.from({ length: 200 }, (_, x) => [[x, 5]]);
  for (const drawing of [[points("5,5")], [points("5,5 5,5 5,5")], dots]) {
    const lines = Object.values(melting(drawing, SQUARE)(0.5)).flat();
    assert.ok(lines.length >= 150 && lines.flat(2).every(Number.isFinite));
  }
});
