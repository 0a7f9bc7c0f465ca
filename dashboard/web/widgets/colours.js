// @ts-check
// The diverging scale, for what the browser draws itself.

import { colour } from "../shell/context.js";
import { clamp } from "../shell/dom.js";

/** One of the palette's colours as [red, green, blue]. @param {string} name */
export const rgb = (name) =>
  [1, 3, 5].map((at) => Number.parseInt(colour(name).slice(at, at + 2), 16));

/** A function from −1…1 to [red, green, blue], in the present theme. */
export function divergingScale() {
  const [negative, neutral, positive] = ["negative", "neutral", "positive"].map(rgb);
  return (/** @type {number} */ value) => {
    const end = value < 0 ? negative : positive;
    const amount = clamp(Math.abs(value), 0, 1) ** 0.7; // as in palette.py
    return neutral.map((from, channel) => from + (end[channel] - from) * amount);
  };
}

/** A background for a number, pale enough to read it on. @param {number} value  −1…1. */
export function tint(value) {
  const amount = Math.round(45 * clamp(Math.abs(value), 0, 1));
  return `background:color-mix(in srgb,var(--${value < 0 ? "negative" : "positive"}) ${amount}%,transparent)`;
}
