// @ts-check
// A sheet as the view holds it: its strokes, and how those in the user's hand have been moved.
// The strokes themselves stay as they are until the hand lets go, so a turn can be turned back.

import { clamp, range } from "../numbers.js";
import { same } from "../same.js";
import { apply, compose, IDENTITY, poseAt } from "./poses.js";
import { boundsOf, moved, rounded } from "./strokes.js";

/**
 * @typedef {import("./strokes.js").Stroke} Stroke
 * @typedef {{x: number, y: number, turn: number, size: number}} Move
 * @typedef {{pose: number[], name: string, guess: number}} Part  And which of its votes is shown.
 *
 * @typedef {object} Sheet
 * @property {Stroke[]} strokes
 * @property {number[] | null} held  The strokes that the move moves. Null: all.
 * @property {Move} move
 * @property {number[] | null} focus  The whole nearest to this is the chosen one. It moves too.
 * @property {Part | null} part  The chosen part, which moves too. Null: the page chooses.
 * @property {string | null} rival  Null: the strongest.
 * @property {string | null} example  The prepared case that this is, until the user writes.
 */

export const SPAN = [1000, 500];
export const MIDDLE = SPAN.map((length) => length / 2);
export const STILL = { x: 0, y: 0, turn: 0, size: 1 };
export const SIZES = [0.4, 2.5]; // the ends of a move's size
const EDGE = 8;

/** @param {Stroke[]} strokes @param {Partial<Sheet>} [choices] @returns {Sheet} */
export const sheetOf = (strokes, choices) => ({
  ...{ strokes, held: null, move: STILL, focus: null, part: null, rival: null, example: null },
  ...choices,
});

/** @param {Sheet} sheet */
export const heldStrokes = ({ strokes, held }) =>
  strokes.filter((_, n) => held?.includes(n) ?? true);

/** The move as a pose. Ink that would leave the sheet is pushed back, and shrunk if it must be.
 * @param {Sheet} sheet */
export function placementOf(sheet) {
  const [held, { x, y, turn, size }] = [heldStrokes(sheet), sheet.move];
  if (!held.length || same(sheet.move, STILL)) return IDENTITY;
  const { centre } = boundsOf(held);
  const turned = compose(poseAt([0, 0], turn, 1), [-centre[0], -centre[1], 1, 0]);
  const { low, high, extent } = boundsOf(moved(held, turned));
  const scale = Math.min(size, ...range(2).map((axis) => (SPAN[axis] - 2 * EDGE) / extent[axis]));
  const place = [x, y].map((shift, axis) =>
    clamp(centre[axis] + shift, EDGE - scale * low[axis], SPAN[axis] - EDGE - scale * high[axis]),
  );
  return compose([...place, scale, 0], turned);
}

/** What is on the sheet now, with the move made. @param {Sheet} sheet */
export function asMoved(sheet) {
  const { strokes, held, focus, part } = sheet;
  const placement = placementOf(sheet);
  if (placement === IDENTITY) return { ...sheet, move: STILL };
  return {
    ...sheet,
    strokes: strokes.map((stroke, n) =>
      (held?.includes(n) ?? true) ? moved([stroke], placement)[0] : stroke,
    ),
    move: STILL,
    focus: focus && apply(placement, focus),
    part: part && { ...part, pose: compose(placement, part.pose) },
  };
}

/** The same, ready to be kept. @param {Sheet} sheet @returns {Sheet} */
export function letGo(sheet) {
  if (same(sheet.move, STILL)) return { ...sheet, held: null };
  const now = asMoved(sheet);
  return { ...now, strokes: rounded(now.strokes), held: null };
}
