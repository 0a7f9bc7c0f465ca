// @ts-check
// The digit that all pages share, and its history.

import { context } from "../shell/context.js";
import { update, view } from "../shell/store.js";

/** @typedef {import("../shell/store.js").Source} Source */

// For a model that has no samples to open with.
// biome-ignore format: one stroke
const SEVEN = { strokes: [[[290, 260], [500, 250], [710, 240], [590, 470], [440, 800]]] };
const UNDO_DEPTH = 100;

/** @type {Source[]} */
const history = [];

/** @returns {Source} */
export function opening() {
  const [sample] = context.model.clear;
  return sample ? { pixels: sample.pixels } : SEVEN;
}

export const source = () => view.source ?? opening();

/** The digit, or null while the canvas is empty. */
export function inked() {
  const now = source();
  return now.pixels || now.strokes?.length ? now : null;
}

/** One more stroke on the same digit. @param {Source} next */
export function amend(next) {
  history.push(source());
  history.splice(0, history.length - UNDO_DEPTH);
  update({ source: next });
}

/** Another digit, to which the last one's selection and sliders do not apply. @param {Source} next */
export function replace(next) {
  Object.assign(view, { voter: null, output: null, offsets: [], named: [] });
  amend(next);
}

export const canUndo = () => history.length > 0 || Boolean(source().strokes?.length);

export function undo() {
  // A drawing that came by link or outlived a reload has no history, but it still has strokes.
  if (canUndo()) update({ source: history.pop() ?? { strokes: source().strokes?.slice(0, -1) } });
}
