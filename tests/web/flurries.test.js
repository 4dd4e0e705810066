// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { Flurries } from "../../service/web/smileys/flurries.js";

/** A table of 100 pixels, with so many covered by hands. */
const table = (covered) => Uint8ClampedArray.from({ length: 400 }, (_, index) => (index < covered * 4 ? 200 : 50));
const still = (covered, frames = 5) => Array(frames).fill(covered);
const SLAP = [10, 20, 30, ...still(40)];
const LIFT = [30, 15, ...still(0)];

/** What each flurry is taken for, at ten frames a second, when every one that is judged proves to be a slap. */
function taken(...frames) {
  const flurries = new Flurries();
  return [0, ...frames].flatMap((covered, index) => {
    const flurry = flurries.see(index / 10, table(covered));
    if (flurry && !flurry.lifting) flurries.wasSlap(flurry);
    return flurry ? [flurry.lifting ? "lift" : "slap"] : [];
  });
}

test("hands lifting are no slap, whether together or one by one", () => {
  assert.deepEqual(taken(...SLAP, ...LIFT, ...SLAP), ["slap", "lift", "slap"]);
  assert.deepEqual(taken(...SLAP, ...still(30), ...still(10), ...SLAP), ["slap", "lift", "lift", "slap"]);
});

test("a slap that follows a lift with no pause is judged", () => {
  assert.deepEqual(taken(...SLAP, 30, 15, 0, ...SLAP, ...LIFT), ["slap", "slap", "lift"]);
});

test("a picture that never looks bare again does not stop the judging for good", () => {
  assert.deepEqual(taken(...SLAP, ...still(40, 100), ...still(60)), ["slap", "slap"]);
});

test("a slap whose hands have gone before it is judged does not hide the next", () => {
  const quick = (cardsLeft) => [10, 20, 40, 20, ...still(cardsLeft)];
  assert.deepEqual(taken(...quick(0), ...quick(0), ...SLAP, ...LIFT), ["slap", "slap", "slap", "lift"]);
  assert.deepEqual(taken(...quick(5), ...SLAP), ["slap", "slap"]);
});
