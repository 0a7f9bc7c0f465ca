// @ts-check

/** @typedef {ArrayLike<number> & Iterable<number>} Vector */

/** @param {Vector} a @param {Vector} b */
export function dot(a, b) {
  let total = 0;
  for (let d = 0; d < a.length; d++) total += a[d] * b[d];
  return total;
}

/** @param {Vector} a */
export const norm = (a) => Math.sqrt(dot(a, a));

/** @param {Vector} a @param {Vector} b */
export const cosine = (a, b) => Math.min(Math.max(dot(a, b) / (norm(a) * norm(b)) || 0, -1), 1);

/** a + factor · b. @param {Vector} a @param {Vector} b */
export function plus(a, b, factor = 1) {
  const total = [];
  for (let d = 0; d < a.length; d++) total.push(a[d] + factor * b[d]);
  return total;
}

/** @param {Vector} a @param {number} factor */
export const scaled = (a, factor) => Array.from(a).map((value) => value * factor);

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number[]} values */
export const mean = (values) => sum(values) / values.length;

/** The items by their scores, the highest first. Equal ones keep their order.
 * @param {number[]} items @param {(item: number) => number} score */
export function highestFirst(items, score) {
  const scored = items.map((item) => [item, score(item) || 0]);
  return scored.sort((a, b) => b[1] - a[1]).map(([item]) => item);
}

/** The index of the longest. @param {Vector[]} vectors */
export function longest(vectors) {
  const lengths = vectors.map(norm);
  return lengths.indexOf(Math.max(...lengths));
}
