// @ts-check
// How often votes that know nothing agree.

import { range } from "../numbers.js";

export const VOTERS = 3;
/** Votes agree in a dimension when they all lie within this share of its length. */
export const TOLERANCE = 1 / 3;

/** Park and Miller's generator. A link holds a seed, and so shows the same throws.
 * @param {number} seed */
function randomFrom(seed) {
  const PRIME = 2 ** 31 - 1;
  let state = ((seed + 1) * 987_654_321) % PRIME;
  return () => {
    state = (state * 48_271) % PRIME;
    return state / PRIME;
  };
}

/** Numbers from 0 to 1, as [throw][dimension][voter].
 * @param {number} seed @param {number} count @param {number} dimensions */
export function randomVotes(seed, count, dimensions) {
  const random = randomFrom(seed);
  return range(count).map(() => range(dimensions).map(() => range(VOTERS).map(random)));
}

/** @param {number[]} numbers  One from each voter. */
export const areClose = (numbers) => Math.max(...numbers) - Math.min(...numbers) <= TOLERANCE;

/** Whether votes that have only their first few numbers agree in all of them.
 * @param {number[][]} votes  One throw. @param {number} dimensions */
export const agreeIn = (votes, dimensions) => votes.slice(0, dimensions).every(areClose);
