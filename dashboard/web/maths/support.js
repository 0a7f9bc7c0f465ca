// @ts-check
// Where on the image an output's support comes from.

import { range } from "./numbers.js";
import { placeOf } from "./trace.js";
import { highestFirst, sum } from "./vectors.js";

/**
 * For each cell of the grid: the middle of its window, what its voters contribute together, and
 * the strongest of them. It needs a whole trace, not an excerpt.
 * @param {import("./trace.js").Trace} trace @param {import("./trace.js").Windows} windows
 * @param {number} k @param {number} j
 */
export function supportByCell(trace, windows, k, j) {
  const cells = windows.grid ** 2;
  return range(cells).map((cell) => {
    const values = range(windows.types).map((type) =>
      trace.contribution(k, type * cells + cell, j),
    );
    const [type] = highestFirst(range(windows.types), (each) => Math.abs(values[each]));
    const [{ top, left }, middle] = [placeOf(windows, cell), (windows.size - 1) / 2];
    return { x: left + middle, y: top + middle, value: sum(values), voter: type * cells + cell };
  });
}
