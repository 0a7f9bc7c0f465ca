// @ts-check
// One output's votes and its Gaussian, seen in a plane. A Gaussian's shadow on a plane is again a
// Gaussian, so the ellipse is exact, though the dots hide their other dimensions.

import { range } from "./numbers.js";
import { dot, highestFirst, norm, plus, scaled, sum } from "./vectors.js";

/**
 * @typedef {import("./vectors.js").Vector} Vector
 * @typedef {{centre: number[], radii: number[], angle: number}} Ellipse  At one standard deviation.
 */

const ROUNDS = 20; // of power iteration

/** @param {Vector} vector */
const unit = (vector) => scaled(vector, 1 / norm(vector) || 0).map((value) => value || 0);

/** Two directions at right angles: along the last mean, and that in which the votes then spread most.
 * @param {import("./trace.js").Trace} trace @param {number} j @returns {Vector[]} */
export function planeOf({ s, last, voters, uHat }, j) {
  const along = unit(s[last][j]);
  const sideways = voters.map((i) => plus(uHat[i][j], along, -dot(uHat[i][j], along)));
  const [farthest] = highestFirst(range(voters.length), (n) => norm(sideways[n]));
  let across = unit(sideways[farthest]);
  for (let round = 0; round < ROUNDS; round++) {
    const pulls = sideways.map((vote) => scaled(vote, dot(vote, across)));
    across = unit(pulls.reduce((total, pull) => plus(total, pull)));
  }
  return [along, across];
}

/** @param {Vector[]} plane @param {Vector} vector */
export const inPlane = (plane, vector) => plane.map((direction) => dot(direction, vector));

/** @param {Vector[]} plane @param {Vector} mean @param {Vector} variance @returns {Ellipse} */
export function ellipseOf([p, q], mean, variance) {
  const covariance = (/** @type {Vector} */ a, /** @type {Vector} */ b) =>
    sum(Array.from(variance, (each, d) => each * a[d] * b[d]));
  const [xx, yy, xy] = [covariance(p, p), covariance(q, q), covariance(p, q)];
  const [middle, half] = [(xx + yy) / 2, Math.hypot((xx - yy) / 2, xy)];
  return {
    centre: inPlane([p, q], mean),
    radii: [middle + half, middle - half].map((each) => Math.sqrt(Math.max(each, 0))),
    angle: Math.atan2(2 * xy, xx - yy) / 2,
  };
}
