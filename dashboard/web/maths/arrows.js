// @ts-check
// Votes have many dimensions and a page has two. This layout keeps every length true, where a
// projection would shorten the votes that disagree and so hide them.

import { weightedSum } from "./support.js";
import { cosine, norm, plus, scaled } from "./vectors.js";

/** @typedef {import("./vectors.js").Vector} Vector */

/** An angle may open to either side, and no length depends on which. The Thue–Morse sequence is
 * balanced but never periodic: with a regular zigzag, disagreement would pass for a march.
 * @param {number} n */
const side = (n) => (n.toString(2).replaceAll("0", "").length % 2 ? -1 : 1);

/** @param {number} length @param {number} angle */
const polar = (length, angle) => [length * Math.cos(angle), length * Math.sin(angle)];

/**
 * The corners of arrows laid head to tail, each at its true angle to the sum of those before it.
 * Every corner is then as far from the start as that sum is long. The last lies to the right.
 * @param {Vector[]} vectors
 */
export function chain(vectors) {
  const corners = [[0, 0]];
  let total = scaled(vectors[0], 0);
  for (const [n, each] of vectors.entries()) {
    const [x, y] = corners[n];
    const angle = Math.atan2(y, x) + side(n) * Math.acos(cosine(each, total));
    corners.push(plus(corners[n], polar(norm(each), angle)));
    total = plus(total, each);
  }
  const [endX, endY] = corners[vectors.length];
  return corners.map(([x, y]) =>
    polar(Math.hypot(x, y), Math.atan2(y, x) - Math.atan2(endY, endX)),
  );
}

/**
 * c_ij û_j|i of these voters, and then of all others together, so that they make up the whole sum.
 * Before the first iteration, at a k of −1, they are the votes as they were cast.
 * @param {import("./trace.js").Trace} trace @param {number} k @param {number[]} voters
 * @param {number} j
 */
export function weightedVotes(trace, k, voters, j) {
  const shown = voters.map((i) => scaled(trace.uHat[i][j], trace.weights[k]?.[i][j] ?? 1));
  const total = k < 0 ? plainSum(trace, j) : weightedSum(trace, k, j);
  const rest = shown.reduce((left, each) => plus(left, each, -1), total);
  return voters.length < trace.inputs ? [...shown, rest] : shown;
}

/** Σ û_j|i. An excerpt lacks most votes, but a first iteration with even shares has added them up.
 * @param {import("./trace.js").Trace} trace @param {number} j */
export function plainSum(trace, j) {
  const { voters, inputs, uHat, s, names } = trace;
  if (voters.length < inputs && trace.startsEven) return scaled(s[0][j], names.length);
  return voters.reduce((total, i) => plus(total, uHat[i][j]), scaled(uHat[voters[0]][j], 0));
}
