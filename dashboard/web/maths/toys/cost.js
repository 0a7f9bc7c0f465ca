// @ts-check

/** The size of W in the paper's design, given larger images or more classes. Its 32 types of
 * capsule see windows of 17 pixels, 2 apart. @param {number} size @param {number} classes */
export function cost(size, classes) {
  const inputs = 32 * (Math.floor((size - 17) / 2) + 1) ** 2;
  return { inputs, classes, votes: inputs * classes, weights: inputs * classes * 16 * 8 };
}
