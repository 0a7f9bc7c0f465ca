// @ts-check
// The prepared sheets. tests/web/test_scene_cases.py shows that each does what its label says.

import { strokesOf, written } from "./handwriting.js";
import { poseAt } from "./poses.js";
import { MIDDLE, STILL, sheetOf } from "./sheet.js";
import { moved, rounded } from "./strokes.js";

/** The three pieces of a 5, each turned and put where another one belongs. */
const SCRAMBLED = "-4 -44 -32 -30 -34 4 -6 20 22 4, 8 -46 34 -8, -26 48 22 40";

export const CASES = {
  opening: () =>
    sheetOf([...written("275", [335, 245], 25, 155), ...written("4", [795, 250], -115, 190)]),
  turned: () => sheetOf(written("275", MIDDLE, 140, 150)),
  one_digit: () => sheetOf(written("2", MIDDLE, 0, 280)),
  upside_down: () => sheetOf(written("4796", MIDDLE, 180, 170), { focus: [735, 250] }),
  six_or_nine: () =>
    sheetOf([...written("6", [170, 250], 0, 150), ...sixAmong([640, 250])], { focus: [640, 250] }),
  scrambled: () =>
    sheetOf([
      ...rounded(moved(strokesOf(SCRAMBLED), poseAt([680, 250], 0, 2.2))),
      ...written("5", [320, 250], 0, 220),
    ]),
  crowding: () =>
    sheetOf([...written("3", [400, 250], 0, 200), ...written("3", [600, 250], 0, 200)], {
      held: [1],
      focus: [600, 250],
      move: { ...STILL, x: -180 },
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
      ...written("7", [160, 250], 30, 200),
      ...rounded(moved(strokesOf(OTHER_STAR), poseAt([470, 270], 35, 2.2))),
    ]),
};

/** The very same 6, between two digits that are upside down. @param {number[]} middle */
const sixAmong = ([x, y]) => [
  ...written("4", [x + 140, y], 180, 150),
  ...written("6", [x, y], 0, 150),
  ...written("7", [x - 140, y], 180, 150),
];
