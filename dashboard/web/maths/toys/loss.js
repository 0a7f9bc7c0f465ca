// @ts-check
// The losses, for lengths that the user chooses. losses.py has those that train the network.

import { greyImage, levelAt } from "../image.js";
import { mean, sum } from "../vectors.js";

/** @typedef {import("../image.js").Image} Image */

/** One class's part of Eq. 4.
 * @param {number} length @param {boolean} isPresent @param {Record<string, number>} settings */
export const marginTerm = (length, isPresent, { mPlus, mMinus, lam }) =>
  isPresent ? Math.max(0, mPlus - length) ** 2 : lam * Math.max(0, length - mMinus) ** 2;

/** With the lengths scaled to sum to 1, and the truth split evenly among the present classes.
 * @param {number[]} lengths @param {number[]} present */
export const crossEntropy = (lengths, present) =>
  mean(present.map((j) => -Math.log(lengths[j] / sum(lengths) || 0)));

/** Section 4.1. @param {Image} decoded @param {Image} image */
export const squaredError = (decoded, image) =>
  sum(Array.from(image.data, (byte, at) => ((decoded.data[at] - byte) / 255) ** 2));

/** Square images added and clipped, as in MultiMNIST. Small ones are spread along the diagonal.
 * @param {Image[]} images @param {number} size */
export const overlaid = (images, size) =>
  greyImage(size, size, (x, y) => {
    const levels = images.map((image, n) => {
      const shift = Math.round(((size - image.width) * n) / (images.length - 1)) || 0;
      const isInside = [x, y].every((at) => at >= shift && at < shift + image.width);
      return isInside ? levelAt(image, x - shift, y - shift) : 0;
    });
    return Math.min(sum(levels), 255);
  });

/** The image that differs least from the others. @param {Image[]} images */
export function mostTypical(images) {
  const errors = images.map((image) => sum(images.map((other) => squaredError(image, other))));
  return images.at(errors.indexOf(Math.min(...errors)));
}
