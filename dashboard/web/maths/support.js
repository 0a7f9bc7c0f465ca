// @ts-check
// What an output's votes add up to, and where on the image its support comes from.

import { range } from "./numbers.js";
import { placeOf } from "./trace.js";
import { highestFirst, norm, plus, sum } from "./vectors.js";

/** @typedef {import("./trace.js").Trace} Trace */

const ROUNDING = 0.02; // of a sum's length; more than half precision loses

/** Σ c_ij û_j|i. An excerpt lacks most votes, but is of our own networks, whose s is that sum.
 * @param {Trace} trace @param {number} k @param {number} j */
export function weightedSum({ voters, inputs, uHat, weights, s }, k, j) {
  if (voters.length < inputs) return Array.from(s[k][j]);
  const total = Array.from(s[k][j], () => 0);
  for (const i of voters)
    for (let d = 0; d < total.length; d++) total[d] += weights[k][i][j] * uHat[i][j][d];
  return total;
}

/** Whether s_j is that sum. Someone else's need not be.
 * @param {Trace} trace @param {number} k @param {number} j */
export function addsUp(trace, k, j) {
  const gap = norm(plus(weightedSum(trace, k, j), trace.s[k][j], -1));
  return gap <= ROUNDING * trace.sLengths[k][j] + 1e-3;
}

/** What a voter does for an output. Where votes agree by lying close together, s is their centre
 * and its length says nothing, so a vote counts by its weight alone.
 * @param {Trace} trace @param {number} k @param {number} i @param {number} j */
export const supportOf = (trace, k, i, j) =>
  trace.rule.measure === "dot" ? trace.contribution(k, i, j) : trace.weights[k][i][j];

/**
 * For each cell of the grid: the middle of its window, what its voters contribute together, and
 * the strongest of them. It needs a whole trace, not an excerpt.
 * @param {Trace} trace @param {import("./trace.js").Windows} windows
 * @param {number} k @param {number} j
 */
export function supportByCell(trace, windows, k, j) {
  const cells = windows.grid ** 2;
  return range(cells).map((cell) => {
    const values = range(windows.types).map((type) => supportOf(trace, k, type * cells + cell, j));
    const [type] = highestFirst(range(windows.types), (each) => Math.abs(values[each]));
    const [{ top, left }, middle] = [placeOf(windows, cell), (windows.size - 1) / 2];
    return { x: left + middle, y: top + middle, value: sum(values), voter: type * cells + cell };
  });
}
