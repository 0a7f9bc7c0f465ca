// @ts-check
// A page's own controls. They are plain numbers in the view, so that links carry them.

import { clamp } from "../maths/numbers.js";

/**
 * @typedef {import("./lab.js").Lab} Lab
 * @typedef {ReturnType<typeof knob>} Knob
 */

/**
 * @param {Lab} lab @param {string} name  Such as "loss.alpha".
 * @param {number} initial @param {number} min @param {number} max
 */
export function knob({ view, act }, name, initial, min, max, step = 1) {
  /** A link may hold any number. @param {number} value */
  const tidy = (value) => clamp(Number((Math.round(value / step) * step).toFixed(6)), min, max);
  const get = () => tidy(view.knobs[name] ?? initial);
  const isSet = () => name in view.knobs;
  const set = (/** @type {number} */ value) =>
    act({ knobs: { ...view.knobs, [name]: tidy(value) } });
  return { name, min, max, step, get, isSet, set };
}

/** @param {Knob[]} knobs @param {number[]} values  One for each. */
export function setAll(knobs, values) {
  for (const [n, { set }] of knobs.entries()) set(values[n]);
}

/** Back to their initial values. @param {Lab} lab @param {Knob[]} knobs */
export function release({ view, act }, knobs) {
  const names = knobs.map(({ name }) => name);
  const kept = Object.entries(view.knobs).filter(([name]) => !names.includes(name));
  act({ knobs: Object.fromEntries(kept) });
}
