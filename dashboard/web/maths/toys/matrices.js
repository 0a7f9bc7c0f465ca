// @ts-check
// Poses as matrices that act on points with a 1 appended. Angles are in degrees, anticlockwise,
// and y is up. A pose on its own is [x, y, angle].

import { dot } from "../vectors.js";

/** @typedef {number[][]} Matrix */

export const DEGREE = Math.PI / 180;

/** @param {number} angle */
export const cosSin = (angle) => [Math.cos(angle * DEGREE), Math.sin(angle * DEGREE)];

/** @param {number} angle @returns {Matrix} */
export function rotation(angle) {
  const [cos, sin] = cosSin(angle);
  // biome-ignore format: a matrix
  return [[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]];
}

/** @type {(x: number, y: number) => Matrix} */
// biome-ignore format: a matrix
export const translation = (x, y) => [[1, 0, x], [0, 1, y], [0, 0, 1]];

/** @type {(factor: number) => Matrix} */
// biome-ignore format: a matrix
export const scaling = (factor) => [[factor, 0, 0], [0, factor, 0], [0, 0, 1]];

/** @param {Matrix} matrix @param {number} n */
const column = (matrix, n) => matrix.map((row) => row[n]);

/** The last factor acts first. @param {...Matrix} factors */
export const product = (...factors) =>
  factors.reduce((a, b) => a.map((row) => row.map((_, n) => dot(row, column(b, n)))));

/** @param {Matrix} matrix @param {number[][]} points */
export const apply = (matrix, points) =>
  points.map((point) => matrix.slice(0, -1).map((row) => dot(row, [...point, 1])));

/** @param {number[]} pose */
export const matrixOf = ([x, y, angle]) => product(translation(x, y), rotation(angle));

/** @param {number[]} pose */
export const inverseOf = ([x, y, angle]) => product(rotation(-angle), translation(-x, -y));

/** @param {Matrix} matrix */
export const poseOf = ([[cos, , x], [sin, , y]]) => [x, y, Math.atan2(sin, cos) / DEGREE];

/** The 4×4 pose of an object, for a camera that circles it and looks down its own −z axis.
 * @param {number} azimuth @param {number} elevation @param {number} distance */
export function seenFrom(azimuth, elevation, distance) {
  const [[c, s], [C, S]] = [cosSin(azimuth), cosSin(elevation)];
  // biome-ignore format: above and away, times around
  return product(
    [[1, 0, 0, 0], [0, C, -S, 0], [0, S, C, -distance], [0, 0, 0, 1]],
    [[c, 0, -s, 0], [0, 1, 0, 0], [s, 0, c, 0], [0, 0, 0, 1]],
  );
}

/** A pinhole camera with a focal length of 1. @param {number[]} point */
export const project = ([x, y, z]) => [x / -z, y / -z];
