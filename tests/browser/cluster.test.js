import assert from "node:assert/strict";
import { test } from "node:test";

import { clusterOrder, standardise } from "../../static/js/figures/cluster.js";

test("standardising gives z-scores, and 0 for what is missing or constant", () => {
  assert.deepEqual(standardise([1, null, 5]), [-1, 0, 1]);
  assert.deepEqual(standardise([2, 2]), [0, 0]);
  assert.deepEqual(standardise([null]), [0]);
});

test("planted groups come out side by side", () => {
  let state = 1;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5;
  const patterns = Array.from({ length: 5 }, () => Array.from({ length: 40 }, random));
  const vectors = Array.from({ length: 60 }, (_, index) =>
    patterns[index % 5].map((value) => (index + 1) * (value + random() / 2)),
  );
  const order = clusterOrder(vectors);
  assert.equal(new Set(order).size, 60);
  const borders = order.filter((index, place) => place > 0 && index % 5 !== order[place - 1] % 5);
  assert.equal(borders.length, 4);
});

test("ties end", () => {
  assert.equal(clusterOrder(Array(9).fill([0, 0, 0])).length, 9);
});
