// @ts-check
// What each dimension of a capsule does, found by measuring the two ends of the paper's sweep.

import { sweepVectors } from "./moves.js";
import { clamp } from "./numbers.js";
import { measure } from "./shape.js";
import { highestFirst } from "./vectors.js";

/** @typedef {{names: string[], effects: number[]}} Meaning  `effects` follow PROPERTIES. */

const ENDS = [-0.25, 0.25];
const NAMES = ["thickness", "slant", "width", "height", "position"];
// An effect counts if it is this large, and if the largest is less than this many times as large.
const [NOTICEABLE, MARGIN] = [0.1, 1.3];

/** A decoded image at full contrast, so that neither a faint stroke nor a haze sways the moments.
 * @param {import("./image.js").Image} image */
export function crisp({ data }) {
  const peak = data.reduce((most, byte) => Math.max(most, byte), 1);
  return Array.from(data, (byte) => clamp((byte / peak - 0.3) / 0.4, 0, 1));
}

/**
 * Each change as a share of what it changes. A pixel is much of a stroke's thickness, and little
 * of a digit's height. Slant and shifts count against the distance from the middle to the top.
 * @param {number[]} low @param {number[]} high @param {number[]} reference  As `measure` gives them.
 */
export function effectsOf(low, high, [thickness, , width, height]) {
  // A 1 is only as wide as its stroke, so any wobble would count as a great change of width.
  const units = [thickness, 1, Math.max(width, height / 2), height, height / 2, height / 2];
  return units.map((unit, n) => (high[n] - low[n]) / unit || 0);
}

/** The one or two effects that stand out, the larger first, or else "mixed".
 * @param {number[]} effects */
export function namesOf(effects) {
  const sizes = [...effects.slice(0, 4).map(Math.abs), Math.hypot(effects[4], effects[5])];
  const least = Math.max(NOTICEABLE, Math.max(...sizes) / MARGIN);
  const large = highestFirst([...sizes.keys()], (n) => sizes[n]).filter((n) => sizes[n] >= least);
  return large.length === 1 || large.length === 2 ? large.map((n) => NAMES[n]) : ["mixed"];
}

/**
 * @param {number[]} vector @param {(vectors: number[][]) => Promise<import("./image.js").Image[]>} decode
 * @returns {Promise<Meaning[]>}
 */
export async function meaningsOf(vector, decode) {
  const images = await decode([
    vector,
    ...sweepVectors(
      vector,
      vector.map(() => ENDS),
    ),
  ]);
  const [reference, ...ends] = images.map((image) => measure(crisp(image), image.width));
  return vector.map((_, d) => {
    const effects = effectsOf(ends[2 * d], ends[2 * d + 1], reference);
    return { names: namesOf(effects), effects };
  });
}
