// @ts-check
// The losses, for lengths that the user chooses. losses.py has those that train the network.

import { mean, sum } from "../../../maths/vectors.js";

/** One class's part of Eq. 4.
 * @param {number} length @param {boolean} isPresent @param {Record<string, number>} settings */
export const marginTerm = (length, isPresent, { mPlus, mMinus, lam }) =>
  isPresent ? Math.max(0, mPlus - length) ** 2 : lam * Math.max(0, length - mMinus) ** 2;

/** With the lengths scaled to sum to 1, and the truth split evenly among the present classes.
 * @param {number[]} lengths @param {number[]} present */
export const crossEntropy = (lengths, present) =>
  mean(present.map((j) => -Math.log(lengths[j] / sum(lengths) || 0)));

/** Section 4.1, on images of bytes. @param {Uint8Array} decoded @param {Uint8Array} image */
export const squaredError = (decoded, image) =>
  sum(Array.from(image, (byte, at) => ((decoded[at] - byte) / 255) ** 2));

/** Square images added and clipped, as in MultiMNIST. Small ones are spread along the diagonal.
 * @param {Uint8Array[]} images @param {number} size */
export function overlaid(images, size) {
  const total = new Uint8ClampedArray(size ** 2);
  for (const [n, image] of images.entries()) {
    const side = Math.sqrt(image.length);
    const shift = Math.round(((size - side) * n) / (images.length - 1)) || 0;
    for (const [at, byte] of image.entries())
      total[(Math.floor(at / side) + shift) * size + (at % side) + shift] += byte;
  }
  return Uint8Array.from(total);
}

/** The image that differs least from the others. @param {Uint8Array[]} images */
export function mostTypical(images) {
  const errors = images.map((image) => sum(images.map((other) => squaredError(image, other))));
  return images.at(errors.indexOf(Math.min(...errors)));
}
