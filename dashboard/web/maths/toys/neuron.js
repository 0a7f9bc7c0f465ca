// @ts-check
// A scalar neuron and a vector neuron, each with three inputs.

import { norm, plus, scaled, sum } from "../vectors.js";
import { apply, rotation } from "./matrices.js";

// The scalar neuron's w, and the vector neuron's c. Couplings sum to 1 over outputs, not inputs.
export const WEIGHTS = [0.8, 0.5, 0.3];
export const BIAS = 0.1;
const ANGLES = [90, 0, -45]; // each W is a rotation
// biome-ignore format: their weighted sum is (1, 0)
const VOTES = [[0.6, 0.3], [0.8, -0.3], [0.4, -0.3]];

/** Eq. 1, written so that it holds at zero. @param {number[]} s */
export const squash = (s) => scaled(s, norm(s) / (1 + norm(s) ** 2));

/**
 * Both neurons, on inputs turned and stretched so that s comes out at (across, up). The scalar
 * neuron is given the first number of each input.
 * @param {number} across @param {number} up
 */
export function neurons(across, up) {
  const wanted = VOTES.map(([p, q]) => [p * across - q * up, p * up + q * across]);
  const u = wanted.flatMap((vote, i) => apply(rotation(-ANGLES[i]), [vote]));

  const uHat = u.flatMap((input, i) => apply(rotation(ANGLES[i]), [input]));
  const weightedVotes = uHat.map((vote, i) => scaled(vote, WEIGHTS[i]));
  const s = weightedVotes.reduce((total, vote) => plus(total, vote));

  const x = u.map(([first]) => first);
  const weightedX = x.map((input, i) => WEIGHTS[i] * input);
  const a = sum(weightedX) + BIAS;
  return { x, weightedX, a, h: Math.max(a, 0), u, uHat, weightedVotes, s, v: squash(s) };
}
