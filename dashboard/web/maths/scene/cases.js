// @ts-check
// The prepared sheets. tests/web/test_scene_cases.py shows that each does what its label says.

import { range } from "../numbers.js";
import { sum } from "../vectors.js";
import { strokesOf, written } from "./handwriting.js";
import { compose, gap, inverse, poseAt } from "./poses.js";
import { MIDDLE, STILL, sheetOf } from "./sheet.js";
import { moved, resampled, rounded } from "./strokes.js";

/** Where each piece of a scrambled digit goes: its x, its y and its angle. This layout was chosen:
 * in most others the straight piece stands clear of the rest, and is read as a small 1. */
const SCATTERED = [
  [742, 294, 0],
  [644, 333, 90],
  [737, 213, 210],
  [656, 260, 330],
  [640, 168, 210],
];
const PIECE = 105; // about how long each is

export const CASES = {
  opening: () =>
    sheetOf([...written("275", [335, 245], 25, 155), ...written("4", [795, 250], -115, 190)]),
  turned: () => sheetOf(written("275", MIDDLE, 140, 150)),
  one_digit: () => sheetOf(written("2", MIDDLE, 0, 250)),
  upside_down: () => sheetOf(written("4796", MIDDLE, 180, 170), { focus: [578, 250] }),
  six_or_nine: () =>
    sheetOf([...written("6", [140, 250], 0, 160), ...sixAmong([710, 250])], { focus: [710, 250] }),
  scrambled() {
    const five = written("5", [300, 250], 0, 220);
    return sheetOf([...scrambled(five, SCATTERED), ...five]);
  },
  crowding: () =>
    sheetOf([...written("3", [400, 250], 0, 200), ...written("3", [600, 250], 0, 200)], {
      held: [1],
      focus: [600, 250],
      move: { ...STILL, x: -170 },
    }),
};

const STAR = "0 -50 29 41 29 41 -48 -15 -48 -15 48 -15 48 -15 -29 41 -29 41 0 -50";
const OTHER_STAR = "4 -52 31 44 31 44 -46 -12 -46 -12 50 -18 50 -18 -26 38 -26 38 0 -46";

/** A star that is taught from one drawing, and a sheet with another drawing of it. */
export const SYMBOL_CASE = {
  /** @param {string} name */
  symbol: (name) => ({ name, examples: [rounded(strokesOf(STAR))] }),
  sheet: () =>
    sheetOf([
      ...written("7", [190, 260], 30, 190),
      ...rounded(moved(strokesOf(OTHER_STAR), poseAt([500, 260], 35, 2))),
    ]),
};

/** The strokes, cut into pieces of about one length, and each put elsewhere.
 * @param {number[][][]} strokes @param {number[][]} places */
export function scrambled(strokes, places) {
  const pieces = strokes.flatMap((stroke) => {
    const length = sum(stroke.slice(1).map((point, n) => gap(point, stroke[n])));
    const count = Math.round(length / PIECE);
    const points = resampled(stroke, 8 * count + 1);
    return range(count).map((n) => points.slice(8 * n, 8 * n + 9));
  });
  return pieces.flatMap((piece, n) => {
    const [x, y, angle] = places[n];
    const ownFrame = inverse(poseAt(piece[4], 0, 1));
    return rounded(moved([piece], compose(poseAt([x, y], angle, 1), ownFrame)));
  });
}

/** The very same 6, between two digits that are upside down. @param {number[]} middle */
const sixAmong = ([x, y]) => [
  ...written("4", [x + 150, y], 180, 160),
  ...written("6", [x, y], 0, 160),
  ...written("7", [x - 150, y], 180, 160),
];
