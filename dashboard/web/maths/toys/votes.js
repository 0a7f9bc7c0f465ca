// @ts-check
// Votes that are few enough to draw, as [voter][whole]. The routing itself is the back end's.

import { dot } from "../vectors.js";
import { inverseOf, matrixOf, poseOf, product } from "./matrices.js";
import { WHOLES } from "./shapes.js";

// biome-ignore format: a cluster, and last an outlier
export const POINTS = [[1.9, 0.8], [1.1, 1.7], [1.8, 1.6], [1.2, 0.7], [-2, -1]];

// biome-ignore format: a cluster of short votes, and last a long one that points their way
export const WITH_A_FAR_VOTE = [[0.6, 0.1], [0.1, 0.6], [0.6, 0.6], [0.1, 0.1], [2, 2]];

/** A coupling is a share, so there must be a second whole. Every vote for it is zero.
 * @param {number[][]} points */
export const planeVotes = (points) => points.map((point) => [point, [0, 0]]);

/** To EM, votes of zero would be a perfect cluster. So here the second whole's lie evenly round a
 * circle: they still add up to nothing, and they fit no narrow Gaussian.
 * @param {number[][]} points */
export const contestedVotes = (points) =>
  points.map((point, i) => {
    const angle = (2 * Math.PI * i) / points.length;
    return [point, [2 * Math.cos(angle), 2 * Math.sin(angle)]];
  });

const CLOSE = 0.85; // the likeness of two poses that are 4 units or 20° apart

/** 1 for equal poses, and 1/e for two that are 10 units or 50° apart.
 * @param {number[]} a @param {number[]} b */
function likeness(a, b) {
  const turn = ((a[2] - b[2] + 540) % 360) - 180;
  return Math.exp(-((Math.hypot(a[0] - b[0], a[1] - b[1], turn / 5) / 10) ** 2));
}

/** How many poses the best of them is close to, itself included. @param {number[][]} poses */
export const mostInAgreement = (poses) =>
  Math.max(...poses.map((a) => poses.filter((b) => likeness(a, b) > CLOSE).length));

/**
 * Unit vectors whose dot products are the poses' likenesses: the rows of a Cholesky factor. Plain
 * coordinates would not do, since a vote would count for more just by lying far from the origin.
 * @param {number[][]} poses
 */
function asVectors(poses) {
  const rows = poses.map(() => poses.map(() => 0));
  for (const [i, row] of rows.entries()) {
    for (let k = 0; k < i; k++)
      if (rows[k][k] > 1e-6)
        row[k] = (likeness(poses[i], poses[k]) - dot(row, rows[k])) / rows[k][k];
    row[i] = Math.sqrt(Math.max(1 - dot(row, row), 0));
  }
  return rows;
}

/** Where each part expects each whole, and the same as votes. W_ij is the inverse of the part's
 * pose in the whole: it leads from the part back out. @param {Record<string, number[]>} poses */
export function faceVotes(poses) {
  const predictions = Object.entries(poses).map(([name, pose]) =>
    Object.values(WHOLES).map((whole) => poseOf(product(matrixOf(pose), inverseOf(whole[name])))),
  );
  const byWhole = predictions[0].map((_, j) => asVectors(predictions.map((row) => row[j])));
  return { predictions, votes: predictions.map((_, i) => byWhole.map((rows) => rows[i])) };
}
