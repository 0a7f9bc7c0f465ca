// @ts-check

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The list with the item if it lacked it, and else without.
 * @template T @param {T[]} list @param {T} item */
export const toggled = (list, item) =>
  list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
