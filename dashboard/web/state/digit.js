// @ts-check
// The digit that all pages share.

import { noSelection } from "./view.js";

/**
 * @typedef {import("./lab.js").Lab} Lab
 * @typedef {import("./view.js").Source} Source
 */

// For a model that has no samples to open with.
// biome-ignore format: one stroke
const SEVEN = { strokes: [[[290, 260], [500, 250], [710, 240], [590, 470], [440, 800]]] };

/** @param {Lab} lab @returns {Source} */
export function opening({ model }) {
  const sample = model.agreement?.cases.clear ?? model.clear[0];
  return sample ? { pixels: sample.pixels } : SEVEN;
}

export const source = (/** @type {Lab} */ lab) => lab.store.view.source ?? opening(lab);

/** The digit, or null while the canvas is empty. @param {Lab} lab */
export function inked(lab) {
  const now = source(lab);
  return now.pixels || now.strokes?.length ? now : null;
}

/**
 * Another digit, to which the last one's selection and sliders do not apply.
 * @param {Lab} lab @param {Source} next @param {Partial<import("./view.js").View>} [alongside]
 */
export function replace({ store }, next, alongside) {
  store.commit({ ...noSelection(), source: next, ...alongside });
}

export const canUndo = (/** @type {Lab} */ lab) =>
  lab.store.canUndo() || Boolean(source(lab).strokes?.length);

/** A drawing that came by link has no history, but it still has strokes. @param {Lab} lab */
export function undo(lab) {
  if (lab.store.canUndo()) lab.store.undo();
  else if (canUndo(lab))
    lab.store.update({ source: { strokes: source(lab).strokes?.slice(0, -1) } });
}
