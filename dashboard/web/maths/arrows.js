// @ts-check
// Votes have many dimensions and a page has two. These layouts keep every length true, where a
// projection would shorten the votes that disagree and so hide them.

import { cosine, norm, plus, scaled } from "./vectors.js";

/** @typedef {import("./vectors.js").Vector} Vector */

/** An angle may open to either side, and no length depends on which. The Thue–Morse sequence is
 * balanced but never periodic: with a regular zigzag, disagreement would pass for a march.
 * @param {number} n */
const side = (n) => (n.toString(2).replaceAll("0", "").length % 2 ? -1 : 1);

/** @param {number} length @param {number} angle */
const polar = (length, angle) => [length * Math.cos(angle), length * Math.sin(angle)];

/** The tips of arrows from one point, each at its true angle to their sum, which points right.
 * @param {Vector[]} vectors */
export function fan(vectors) {
  const total = vectors.reduce((partial, each) => plus(partial, each));
  return vectors.map((each, n) => polar(norm(each), side(n) * Math.acos(cosine(each, total))));
}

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
 * c_ij û_j|i of these voters, and then of all others together, so that they add up to s_j.
 * @param {import("./trace.js").Trace} trace @param {number} k @param {number[]} voters
 * @param {number} j
 */
export function weightedVotes(trace, k, voters, j) {
  const shown = voters.map((i) => scaled(trace.uHat[i][j], trace.weights[k][i][j]));
  const rest = shown.reduce((left, each) => plus(left, each, -1), Array.from(trace.s[k][j]));
  return voters.length < trace.inputs ? [...shown, rest] : shown;
}
