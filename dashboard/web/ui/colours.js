// @ts-check
// The one diverging scale, for every signed value on every page.

import { clamp, range } from "../maths/numbers.js";

/**
 * @typedef {{centre: number, reach: number, low: number, high: number}} Scale
 *   Equal distances from the centre look equally strong, up to `reach`.
 */

const LEVELS = 500; // on each side of the centre

/** @param {string} colour  Such as "#1272b8". */
export const rgb = (colour) => [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16));

/** A function from −1…1 to [red, green, blue]. @param {import("../state/lab.js").Palette} colours */
export function diverging(colours) {
  const [negative, neutral, positive] = [colours.negative, colours.neutral, colours.positive].map(
    rgb,
  );
  // Worked out once, since a heatmap asks thousands of times in a frame.
  const table = range(2 * LEVELS + 1).map((n) => {
    const end = n < LEVELS ? negative : positive;
    const amount = Math.abs(n / LEVELS - 1) ** 0.7; // so that small values show
    return neutral.map((from, channel) => Math.round(from + (end[channel] - from) * amount));
  });
  return (/** @type {number} */ value) =>
    table[LEVELS + Math.round(LEVELS * clamp(value || 0, -1, 1))];
}

/**
 * A scale that holds all these values. Give it those of every step, or stepping shows no change.
 * @param {Iterable<Iterable<number>>} rows @returns {Scale}
 */
export function scaleFor(rows, centre = 0) {
  let reach = 0.01;
  for (const row of rows) {
    for (const value of row)
      if (Number.isFinite(value)) reach = Math.max(reach, Math.abs(value - centre));
  }
  // Couplings cannot fall as far below even as they can rise above it.
  return {
    centre,
    reach,
    low: centre ? Math.max(centre - reach, 0) : -reach,
    high: centre + reach,
  };
}

/** A background for a number, pale enough to read it on.
 * @param {import("../state/lab.js").Palette} colours @param {number} value  −1…1. */
export function tint({ negative, positive }, value) {
  const alpha = Math.round(115 * clamp(Math.abs(value) || 0, 0, 1));
  return `background-color:${value < 0 ? negative : positive}${alpha.toString(16).padStart(2, "0")}`;
}
