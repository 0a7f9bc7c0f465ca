// @ts-check
// From strokes to the image that the network is given.
//
// The network reads digits that are 14 to 40 pixels tall, and people write at any size. So the
// camera zooms until the writing is of about that size. It never turns, and never cuts the ink up.

import { clamp } from "../numbers.js";
import { inverse } from "./poses.js";
import { boundsOf, distanceToSegment, marksOf, moved, widthsOf } from "./strokes.js";

/** @typedef {import("./strokes.js").Stroke} Stroke */

const PEN = 2.2; // pixels, as in ink/strokes.py
const LONGEST_SIDE = 256; // as in model/poses/network.py
const MARGIN = 8;
const USUAL = 21; // pixels across a digit, from corner to corner
const [CLOSEST, FARTHEST] = [2, 18]; // the sheet's units in one pixel

/** The sheet's units in one pixel. Specks, and the dots of an i, have no say. @param {Stroke[]} strokes */
export function zoomFor(strokes) {
  const sizes = marksOf(strokes).map(({ size }) => size);
  const largest = Math.max(...sizes);
  const smallest = Math.min(...sizes.filter((size) => size >= largest / 4));
  return clamp(Math.sqrt(smallest * largest) / USUAL, CLOSEST, FARTHEST);
}

/**
 * The inked part of the sheet. `camera` is the pose that takes its pixels to the sheet.
 * @param {Stroke[]} strokes @param {number} zoom
 */
export function photograph(strokes, zoom) {
  const { low, extent } = boundsOf(strokes);
  const unit = Math.max(zoom, Math.max(...extent) / (LONGEST_SIDE - 2 * MARGIN - 3));
  // Parts begin as cells of 2×2 pixels. On this grid, new ink leaves the old cells as they were.
  const corner = low.map((value) => 2 * unit * Math.floor((value / unit - MARGIN) / 2));
  const [width, height] = extent.map((length) => Math.ceil(length / unit) + 2 * MARGIN + 2);
  const camera = [...corner, unit, 0];
  const data = new Uint8Array(width * height);
  for (const stroke of moved(strokes, inverse(camera)))
    for (const [n, from] of stroke.entries()) {
      const to = stroke[n + 1] ?? from;
      const [left, top] = [0, 1].map((axis) => Math.floor(Math.min(from[axis], to[axis]) - PEN));
      const [right, bottom] = [0, 1].map((axis) => Math.max(from[axis], to[axis]) + PEN);
      for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) {
          const cover = PEN / 2 + 0.5 - distanceToSegment([x + 0.5, y + 0.5], from, to);
          data[y * width + x] = Math.max(data[y * width + x], 255 * Math.min(cover, 1));
        }
    }
  return { image: { width, height, channels: 1, data }, camera };
}

/** One example of a symbol, at the size of a digit. @param {Stroke[]} strokes */
export const portrait = (strokes) =>
  photograph(strokes, widthsOf(strokes.flat()).widest / USUAL || 1).image;
