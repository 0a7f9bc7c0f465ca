// @ts-check
// The outlines that the story draws, as lines through points.

import { range } from "../numbers.js";
import { cosSin, matrixOf, poseOf, product } from "./matrices.js";

/** Part of an ellipse, from an angle round to 360°. @param {number[]} ellipse */
const arc = ([x, y, width, height], start = 0) =>
  range(17)
    .map((n) => cosSin(start + (n * (360 - start)) / 16))
    .map(([cos, sin]) => [x + width * cos, y + height * sin]);

/** @type {Record<string, number[][][]>} */
// biome-ignore format: points
export const PARTS = {
  eyes: [arc([-5.5, 0, 2.8, 1.7]), arc([5.5, 0, 2.8, 1.7])],
  nose: [[[0, 3.5], [-2.8, -2.5], [2.8, -2.5], [0, 3.5]]],
  mouth: [[...arc([0, 2, 7.5, 4.5], 180), [-7.5, 2]]],
};

/** The parts' poses in each whole's own frame. The boat's are portholes, a sail and a hull.
 * @type {Record<string, Record<string, number[]>>} */
export const WHOLES = {
  face: { eyes: [0, 7, 0], nose: [0, 0, 0], mouth: [0, -8, 0] },
  boat: { eyes: [-14, 9, 150], nose: [3, 4, -90], mouth: [0, -3, 0] },
};

/** The parts' poses in the picture, given their whole's.
 * @param {number[]} pose @param {Record<string, number[]>} [parts] */
export const partsAt = (pose, parts = WHOLES.face) =>
  Object.fromEntries(
    Object.entries(parts).map(([name, at]) => [
      name,
      poseOf(product(matrixOf(pose), matrixOf(at))),
    ]),
  );

/** A face's parts in the wrong order, the mouth on the forehead. */
export const JUMBLED = { eyes: [0, -8, 0], nose: [0, 1, 0], mouth: [0, 10, 0] };
export const SCRAMBLED = { eyes: [5, -12, 0], nose: [-13, -3, 0], mouth: [4, 11, 0] };

// biome-ignore format: an F, no turn or flip of which looks like another
export const LETTER = [[0, 0], [0, 2], [1.4, 2], [1.4, 1.6], [0.4, 1.6], [0.4, 1.2], [1.1, 1.2],
  [1.1, 0.8], [0.4, 0.8], [0.4, 0], [0, 0]];

// biome-ignore format: points
const GABLE = [[-1, -0.9], [1, -0.9], [1, 0.4], [0, 1.2], [-1, 0.4], [-1, -0.9]];
const [FRONT, BACK] = [1.2, -1.2].map((z) => GABLE.map(([x, y]) => [x, y, z]));
export const HOUSE = [FRONT, BACK, ...FRONT.map((corner, n) => [corner, BACK[n]])];
// biome-ignore format: points
export const DOOR = [[-0.3, -0.9, 1.2], [-0.3, 0.1, 1.2], [0.3, 0.1, 1.2], [0.3, -0.9, 1.2]];
