// @ts-check
// What the claims' demonstrations do to a digit's pixels. The experiments do the same to whole test sets,
// in capsule_core/experiments/.

import { clamp, range } from "./numbers.js";
import { dot } from "./vectors.js";

/** @typedef {import("./image.js").Image} Image */

const FAINT = 25; // of 255: less than this is a halo, and not ink

/** Whether a change takes any ink past the edge.
 * @param {Image} image  A square.
 * @param {{rotation?: number, x?: number, scale?: number, shear?: number}} change */
export function isCutOff({ width: side, data }, { rotation = 0, x = 0, scale = 1, shear = 0 }) {
  const angle = (rotation * Math.PI) / 180;
  const [cos, sin, middle] = [scale * Math.cos(angle), scale * Math.sin(angle), (side - 1) / 2];
  return data.some((byte, at) => {
    const down = Math.floor(at / side) - middle;
    const across = (at % side) - middle - shear * down;
    const moved = [cos * across + sin * down + x, cos * down - sin * across];
    return byte > FAINT && moved.some((each) => Math.abs(each) > side / 2);
  });
}

/** An order that leaves nothing in its place. A seed gives the same one to everyone.
 * @param {number} count @param {number} seed */
export function derangement(count, seed) {
  let state = seed + 1;
  const random = () => (state = (state * 48271) % 2147483647); // the "minimal standard" generator
  const order = range(count);
  do {
    for (let last = count - 1; last > 0; last--) {
      const other = random() % (last + 1);
      [order[last], order[other]] = [order[other], order[last]];
    }
  } while (order.some((from, to) => from === to));
  return order;
}

/** Cut the ink's box into cuts × cuts tiles, and put tile `order[n]` in place n.
 * @param {Image} image  A square. @param {number[]} order @returns {Image} */
export function scramble(image, order) {
  const [{ width: side, data }, cuts] = [image, Math.sqrt(order.length)];
  const inked = range(data.length).filter((at) => data[at]);
  /** From the first inked pixel to the last, widened until it divides into equal tiles.
   * @param {number[]} places */
  function span(places) {
    const first = Math.min(...places);
    const extent = Math.max(...places) - first + 1;
    const tile = Math.min(Math.ceil(extent / cuts), Math.floor(side / cuts));
    return [clamp(first - Math.floor((tile * cuts - extent) / 2), 0, side - tile * cuts), tile];
  }
  const [left, width] = span(inked.map((at) => at % side));
  const [top, height] = span(inked.map((at) => Math.floor(at / side)));
  /** @type {(tile: number, row: number) => number} */
  const start = (tile, row) =>
    (top + Math.floor(tile / cuts) * height + row) * side + left + (tile % cuts) * width;
  const scrambled = data.slice();
  for (const [to, from] of order.entries())
    for (const row of range(height))
      scrambled.set(data.subarray(start(from, row), start(from, row) + width), start(to, row));
  return { ...image, data: scrambled };
}

/** Add and clip, as MultiMNIST does. @param {Image} first @param {Image} second @returns {Image} */
export const overlaid = (first, second) => ({
  ...first,
  data: first.data.map((level, at) => Math.min(level + second.data[at], 255)),
});

/** The order in which two decoded digits best match the two that were overlaid. By length alone
 * they would swap colours whenever one grew longer. @param {Image[]} decoded @param {Image[]} parts */
export function matchingOrder(decoded, [first, second]) {
  const fit = (/** @type {number} */ k) =>
    dot(decoded[k].data, first.data) + dot(decoded[1 - k].data, second.data);
  return fit(1) > fit(0) ? [1, 0] : [0, 1];
}
