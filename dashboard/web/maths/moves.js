// @ts-check
// Ways to move a capsule's vector.

import { range } from "./numbers.js";
import { norm, plus, scaled } from "./vectors.js";

/** @typedef {import("./vectors.js").Vector} Vector */

export const STEPS = 11; // of a sweep, as in the paper's Figure 4

/** @param {Vector} vector @param {number} length */
const withLength = (vector, length) => scaled(vector, norm(vector) && length / norm(vector));

/** Add offsets. Holding the length changes the pose and leaves the presence.
 * @param {Vector} vector @param {Vector} offsets @param {boolean} holdLength */
export function perturb(vector, offsets, holdLength) {
  const moved = plus(vector, offsets);
  return holdLength ? withLength(moved, norm(vector)) : moved;
}

/** Even steps from −reach to +reach. @param {number} reach */
export const sweepOffsets = (reach) =>
  range(STEPS).map((step) => Number((reach * ((2 * step) / (STEPS - 1) - 1)).toFixed(6)));

/** Each dimension in turn, moved by each of its offsets.
 * @param {Vector} vector @param {number[][]} offsets */
export const sweepVectors = (vector, offsets, holdLength = false) =>
  offsets.flatMap((row, d) =>
    row.map((offset) => perturb(vector, Array(vector.length).fill(0).with(d, offset), holdLength)),
  );

/** The length blends on its own, or it would sag halfway and fade the digit.
 * @param {Vector} start @param {Vector} end @param {number} amount */
export const morph = (start, end, amount) =>
  withLength(
    plus(scaled(start, 1 - amount), end, amount),
    (1 - amount) * norm(start) + amount * norm(end),
  );
