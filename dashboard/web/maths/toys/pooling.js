// @ts-check
// A one-layer convolutional network with a filter for each part of a face, and a global maximum.

import { greyImage } from "../image.js";
import { clamp, range } from "../numbers.js";
import { mean, sum } from "../vectors.js";
import { apply, matrixOf } from "./matrices.js";
import { PARTS } from "./shapes.js";

export const REACH = 24; // the picture runs from −24 to 24 on both axes, with a pixel for each unit
export const THRESHOLD = 0.8; // every pooled detector must reach this for "face"
const SIDE = 2 * REACH + 1;

/** Each pixel's x and y, the top row first. @param {number} side */
const pixels = (side) =>
  range(side ** 2).map((n) => [(n % side) - (side >> 1), (side >> 1) - Math.floor(n / side)]);

/** The ink at any point, when the parts are drawn with a soft pen.
 * @param {Record<string, number[]>} poses @returns {(point: number[]) => number} */
function inkOf(poses) {
  const segments = Object.entries(poses)
    .flatMap(([name, pose]) => PARTS[name].map((line) => apply(matrixOf(pose), line)))
    .flatMap((line) => line.slice(1).map(([x, y], n) => [x, y, line[n][0] - x, line[n][1] - y]));
  return ([px, py]) =>
    segments.reduce((ink, [x, y, dx, dy]) => {
      const along = clamp(((px - x) * dx + (py - y) * dy) / (dx ** 2 + dy ** 2), 0, 1);
      return Math.max(ink, 1 - ((px - x - along * dx) ** 2 + (py - y - along * dy) ** 2) / 1.5);
    }, 0);
}

/** A part upright, less its mean so that plain ink earns nothing. A perfect match gives 1.
 * @param {string} name */
function filterFor(name) {
  const ink = inkOf({ [name]: [0, 0, 0] });
  const near = pixels(21).filter(([x, y]) => pixels(3).some(([dx, dy]) => ink([x + dx, y + dy])));
  const [values, level] = [near.map(ink), mean(near.map(ink))];
  const match = sum(values.map((value) => (value - level) * value));
  return near.map(([x, y], n) => ({ x, y, weight: (values[n] - level) / match }));
}

/** The ink of every pixel, the top row first. @param {Record<string, number[]>} poses */
export const pictureOf = (poses) => pixels(SIDE).map(inkOf(poses));

/** A picture or a detector's response, on which 1 is white. @param {number[]} levels */
export const asImage = (levels) =>
  greyImage(SIDE, SIDE, (x, y) => 255 * Math.min(levels[y * SIDE + x], 1));

const FILTERS = Object.keys(PARTS).map(filterFor);

/** For each filter: its response everywhere, the maximum, and the place that pooling forgets.
 * @param {Record<string, number[]>} poses */
export function detect(poses) {
  const places = pixels(SIDE);
  const picture = pictureOf(poses);
  /** @type {(x: number, y: number) => number} */
  const at = (x, y) =>
    Math.max(Math.abs(x), Math.abs(y)) > REACH ? 0 : picture[(REACH - y) * SIDE + REACH + x];
  return FILTERS.map((filter) => {
    const map = places
      .map(([x, y]) =>
        filter.reduce((total, tap) => total + tap.weight * at(x + tap.x, y + tap.y), 0),
      )
      .map((response) => Math.max(response, 0));
    const pooled = Math.max(...map);
    return { map, pooled, peak: places[map.indexOf(pooled)] };
  });
}
