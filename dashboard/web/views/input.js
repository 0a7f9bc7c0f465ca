// @ts-check
// A network's input as it is: a picture of any shape, a signal, or tokens.

import { range } from "../maths/numbers.js";
import { h, useLab } from "../ui/h.js";
import { windowed } from "../ui/picture.js";

/** @typedef {import("../maths/trace.js").Trace} Trace */

const CHANNELS = 8; // of a signal
const COLUMNS = 300;

/** @param {Trace | null} trace */
export const hasInput = (trace) => Boolean(trace?.image ?? trace?.signal ?? trace?.tokens);

/** It fills the width that it is given. `voter` has its window or its word marked.
 * @param {{trace: Trace | null, voter?: number | null}} props */
export function Input({ trace, voter = null }) {
  const label = useLab().t("draw.input");
  if (trace?.tokens) {
    const { tokens, voterNames } = trace;
    const marked = voter !== null && voterNames?.[voter];
    const words = tokens.map((word) => h(word === marked ? "mark" : "span", {}, word));
    return h("p", { class: "tokens", testid: "tokens", tabindex: 0 }, words);
  }
  if (!trace?.signal) return windowed(trace, voter, label);
  const lanes = trace.signal.slice(0, CHANNELS);
  const frame = { viewBox: `0 0 ${COLUMNS} ${lanes.length}`, preserveAspectRatio: "none" };
  return h(
    "svg",
    { class: "signal", testid: "signal", role: "img", "aria-label": label, ...frame },
    lanes.map((lane, n) => h("polyline", { points: outline(Array.from(lane), n) })),
  );
}

/** One channel, scaled to fill its lane. Where samples share a column, their extremes show.
 * @param {number[]} samples @param {number} lane */
function outline(samples, lane) {
  /** @param {number[]} values */
  const ends = (values) => [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const [[low, high], count] = [ends(samples), Math.min(samples.length, COLUMNS)];
  const edge = (/** @type {number} */ n) => Math.floor((n * samples.length) / count);
  const points = range(count).flatMap((n) =>
    ends(samples.slice(edge(n), edge(n + 1))).map((value) => [
      (COLUMNS * (n + 0.5)) / count,
      lane + 0.95 - 0.9 * ((value - low) / (high - low) || 0),
    ]),
  );
  return points.join(" ");
}
