// @ts-check
// What the demonstrations do to a digit's pixels. The experiments do the same to whole test sets,
// in capsule_core/experiments/.

import { clamp, range } from "../../maths/numbers.js";

const FAINT = 25; // of 255: less than this is a halo, and not ink

/** Whether a change takes any ink past the edge.
 * @param {Uint8Array} image @param {import("../../backends/calls.js").Change} change */
export function isCutOff(image, { rotation = 0, x = 0, scale = 1, shear = 0 }) {
  const [side, angle] = [Math.sqrt(image.length), (rotation * Math.PI) / 180];
  const [cos, sin, middle] = [scale * Math.cos(angle), scale * Math.sin(angle), (side - 1) / 2];
  return image.some((byte, at) => {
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
 * @param {Uint8Array} image @param {number[]} order */
export function scramble(image, order) {
  const [side, cuts] = [Math.sqrt(image.length), Math.sqrt(order.length)];
  const inked = range(image.length).filter((at) => image[at]);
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
  const scrambled = image.slice();
  for (const [to, from] of order.entries())
    for (const row of range(height))
      scrambled.set(image.subarray(start(from, row), start(from, row) + width), start(to, row));
  return scrambled;
}
