// @ts-check
// A page's own controls. They are plain numbers in the view, so that links carry them.

import { clamp } from "../maths/numbers.js";
import { slider } from "../ui/controls.js";

/**
 * @typedef {import("./lab.js").Lab} Lab
 * @typedef {object} Knob
 * @property {string} name
 * @property {number} min
 * @property {number} max
 * @property {number} step
 * @property {() => number} get
 * @property {() => boolean} isSet
 * @property {(value: number) => void} set
 */

/**
 * @param {Lab} lab @param {string} name  Such as "loss.alpha".
 * @param {number} initial @param {number} min @param {number} max
 * @returns {Knob}
 */
export function knob({ store: { view, update } }, name, initial, min, max, step = 1) {
  /** A link may hold any number. @param {number} value */
  const tidy = (value) => clamp(Number((Math.round(value / step) * step).toFixed(6)), min, max);
  const get = () => tidy(view.knobs[name] ?? initial);
  const isSet = () => name in view.knobs;
  const set = (/** @type {number} */ value) =>
    update({ knobs: { ...view.knobs, [name]: tidy(value) } });
  return { name, min, max, step, get, isSet, set };
}

/** Several at once, as one change. @param {Lab} lab @param {Knob[]} knobs @param {number[]} values */
export function turn({ store: { view, update } }, knobs, values) {
  const turned = knobs.map(({ name }, index) => [name, values[index]]);
  update({ knobs: { ...view.knobs, ...Object.fromEntries(turned) } });
}

/** @param {Lab} lab @param {Knob[]} knobs */
export function release({ store: { view, update } }, knobs) {
  const kept = Object.entries(view.knobs).filter(
    ([name]) => !knobs.some((each) => each.name === name),
  );
  update({ knobs: Object.fromEntries(kept) });
}

/**
 * @param {Lab} lab @param {Knob} control @param {import("../ui/h.js").Child} label
 * @param {(value: number) => string} [format]
 */
export function knobSlider(lab, control, label, format) {
  const rest = clamp(0, control.min, control.max);
  return slider(lab, { ...control, label, rest, format, testid: control.name }).element;
}
