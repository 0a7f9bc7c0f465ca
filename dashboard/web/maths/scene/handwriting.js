// @ts-check
// Digits as strokes, for the prepared sheets and for those who write with the keyboard.

import { compose, poseAt } from "./poses.js";
import { moved, rounded } from "./strokes.js";

/** @typedef {import("./strokes.js").Stroke} Stroke */

// Each is 100 tall about its middle. A comma lifts the pen, and a point given twice is a corner.
const DIGITS = [
  "4 -50 -22 -44 -34 0 -24 48 2 53 27 40 34 -8 22 -48 -2 -50",
  "4 -50 -4 50",
  "-28 -28 -18 -50 14 -54 30 -26 6 14 -32 48 -32 48 0 45 34 47",
  "-26 -40 0 -55 28 -42 22 -12 -10 -3 -10 -3 26 2 34 32 4 56 -30 40",
  "-16 -50 -23 -20 -33 12 -33 12 0 12 34 8, 18 -48 15 0 12 50",
  "-18 -48 -24 -4 -24 -4 4 -16 32 2 30 38 0 56 -30 40, -18 -48 30 -50",
  "18 -50 -10 -34 -32 14 -20 52 16 52 34 24 18 0 -10 6 -26 28",
  "-32 -46 0 -48 32 -49 32 -49 8 0 -8 50",
  "24 -36 6 -54 -24 -46 -26 -18 24 12 30 42 0 56 -30 42 -22 12 20 -16 24 -36",
  "26 -36 8 -54 -22 -48 -34 -16 -10 4 18 -8 27 -38 27 -38 22 10 14 50",
];
const PITCH = 92; // from one digit of a number to the next

/** Chaikin's method, which cuts every corner. @param {Stroke} points @returns {Stroke} */
function smoothed(points) {
  const cuts = points
    .slice(1)
    .flatMap((to, n) =>
      [0.25, 0.75].map((share) =>
        to.map((end, axis) => share * end + (1 - share) * points[n][axis]),
      ),
    );
  return [points[0], ...cuts, points[points.length - 1]];
}

/** @param {string} outline @returns {Stroke[]} */
export const strokesOf = (outline) =>
  outline.split(", ").map((stroke) => {
    const numbers = stroke.split(" ").map(Number);
    return smoothed(smoothed(numbers.flatMap((x, n) => (n % 2 ? [] : [[x, numbers[n + 1]]]))));
  });

/** @param {string} digits @param {number[]} middle @param {number} angle @param {number} height */
export function written(digits, middle, angle, height) {
  const line = poseAt(middle, angle, height / 100);
  const strokes = [...digits].flatMap((digit, n) => {
    const place = [(n - (digits.length - 1) / 2) * PITCH, 0, 1, 0];
    return moved(strokesOf(DIGITS[Number(digit)]), compose(line, place));
  });
  return rounded(strokes);
}
