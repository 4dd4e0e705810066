// @ts-check

import assert from "node:assert/strict";
import { test } from "node:test";
import { Backlog } from "../../service/web/palm/backlog.js";

/** The numbers of the frames that are sent, of ten seconds at 30 a second, while the referee reads if `reading(t)`. */
function sent(reading) {
  const backlog = new Backlog();
  const numbers = [];
  for (let number = 0; number < 300; number++) {
    const time = number / 30 + (number % 3) / 500;
    if (reading(time)) backlog.taken = Math.min(backlog.taken + 1, numbers.length);
    if (!backlog.admits(time)) continue;
    backlog.add(time);
    numbers.push(number);
  }
  return numbers;
}

const longestGap = (numbers) => Math.max(...numbers.slice(1).map((number, index) => number - numbers[index]));

test("a referee that keeps up gets every frame", () => {
  assert.equal(sent(() => true).length, 300);
});

test("one that stops for two seconds gets every second frame, and then every frame again", () => {
  const numbers = sent((time) => time < 1 || time > 3);
  assert.equal(longestGap(numbers), 2);
  assert.equal(longestGap(numbers.slice(-100)), 1);
});

test("one that stops for good gets three seconds of frames", () => {
  const numbers = sent(() => false);
  assert.deepEqual([numbers.length, Math.round(numbers.at(-1) / 30)], [45, 3]);
});
