// @ts-check
// How well a vote agrees with an output. Each rule names the measure that it routes by (rule.py).

import { closeness, UNITS } from "./scene/poses.js";
import { cosine, mean, norm, plus, scaled, sum } from "./vectors.js";

/**
 * @typedef {import("./trace.js").Trace} Trace
 * @typedef {(i: number, j: number) => number} OfPair
 * @typedef {{score: OfPair, agrees: number, leans: number}} Measure
 *   A vote agrees from the score `agrees` upwards, and partly agrees from `leans`.
 */

/** @param {Trace} trace @param {number} k @returns {Measure} */
export function measureOf(trace, k) {
  const { measure } = trace.rule;
  if (measure === "dot") return byAngle(trace, k);
  if (measure === "pose") return byPose(trace, k);
  const hasGaussians = measure === "density" && trace.variance;
  return againstTheUsual(trace, (hasGaussians ? logDensity : logNearness)(trace, k));
}

/** The cosine between a vote and the weighted sum of all the others. With its own vote left in the
 * sum, any long vote would seem to agree. @param {Trace} trace @param {number} k @returns {Measure} */
const byAngle = ({ uHat, s, weights }, k) => ({
  score: (i, j) => cosine(uHat[i][j], plus(s[k][j], uHat[i][j], -weights[k][i][j])),
  agrees: 0.5, // 60°
  leans: 0.25, // about 75°. Unrelated votes stand at about 90°
});

/** The closeness of two poses, as the network of poses measures it. Its last output has no pose.
 * @param {Trace} trace @param {number} k @returns {Measure} */
function byPose({ uHat, s }, k) {
  const asPose = (/** @type {import("./vectors.js").Vector} */ vector) =>
    UNITS.map((unit, d) => vector[d] * unit);
  return {
    score: (i, j) => closeness(asPose(uHat[i][j]), asPose(s[k][j])) || 0,
    agrees: 0.25, // 4 pixels off a digit that is 20 tall, or turned by 40°
    leans: 0.1,
  };
}

/**
 * A density or a distance has no scale of its own, and even scattered votes lie within a wide enough
 * Gaussian. So the score is how many times better a vote fits its output than the votes for the
 * other outputs usually fit theirs.
 * @param {Trace} trace @param {OfPair} logFit @returns {Measure}
 */
function againstTheUsual({ voters, names }, logFit) {
  const byOutput = names.map((_, j) => mean(voters.map((i) => logFit(i, j))));
  const usual = byOutput.map((own) => (sum(byOutput) - own) / (names.length - 1));
  return { score: (i, j) => Math.exp(logFit(i, j) - usual[j]) || 0, agrees: 1.5, leans: 1.25 };
}

/** Under the output's Gaussian, for one dimension on average, as in EM's E-step. Its constant is
 * left out. @param {Trace} trace @param {number} k @returns {OfPair} */
const logDensity =
  ({ uHat, s, variance }, k) =>
  (i, j) => {
    const terms = Array.from(
      variance?.[k][j] ?? [],
      (spread, d) => (uHat[i][j][d] - s[k][j][d]) ** 2 / spread + Math.log(spread),
    );
    return -mean(terms) / 2;
  };

/** Minus the logarithm of a vote's distance from the weighted mean of all the others.
 * @param {Trace} trace @param {number} k @returns {OfPair} */
function logNearness({ uHat, weights, voters, names }, k) {
  const totals = names.map((_, j) => ({
    weight: sum(voters.map((i) => weights[k][i][j])),
    vote: voters.map((i) => scaled(uHat[i][j], weights[k][i][j])).reduce((a, b) => plus(a, b)),
  }));
  return (i, j) => {
    const [own, { weight, vote }] = [weights[k][i][j], totals[j]];
    const others = scaled(plus(vote, uHat[i][j], -own), 1 / Math.max(weight - own, 1e-9));
    return -Math.log(norm(plus(uHat[i][j], others, -1)) + 1e-6);
  };
}
