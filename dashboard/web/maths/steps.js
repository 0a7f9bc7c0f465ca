// @ts-check
// A rule as a debugger sees it: what each variable holds after any one line.

import { clamp } from "./numbers.js";

/**
 * @typedef {import("./trace.js").Trace} Trace
 * @typedef {object} Step
 * @property {number} position  How many lines of the loop have run.
 * @property {number} iteration
 * @property {import("./trace.js").Line} line  The one that has just run.
 * @property {number} b  An index into the trace's `logits`.
 * @property {number} c  The iteration that last assigned it, or −1 if none has. So are s and v.
 * @property {number} s
 * @property {number} v
 */

export const loopOf = (/** @type {Trace} */ trace) =>
  trace.rule.lines.filter((line) => line.in_loop);

export const lastPosition = (/** @type {Trace} */ trace) => loopOf(trace).length * trace.iterations;

/** @param {Trace} trace @param {number} wanted @returns {Step} */
export function stepAt(trace, wanted) {
  const loop = loopOf(trace);
  const position = clamp(wanted, 0, lastPosition(trace));
  if (!position)
    return { position, iteration: 0, line: trace.rule.lines[0], b: 0, c: -1, s: -1, v: -1 };
  const [iteration, done] = [
    Math.floor((position - 1) / loop.length),
    (position - 1) % loop.length,
  ];
  /** What no line assigns is there once the iteration ends. @param {string} name */
  function assigned(name) {
    const index = loop.findIndex((line) => line.assigns === name);
    return done >= (index < 0 ? loop.length - 1 : index) ? iteration : iteration - 1;
  }
  const b = trace.updatesLogits ? assigned("b") + 1 : Math.max(assigned("b"), 0);
  return {
    position,
    iteration,
    line: loop[done],
    b,
    c: assigned("c"),
    s: assigned("s"),
    v: assigned("v"),
  };
}

/** The step that a view names. Any line outside the loop stands for the start.
 * @param {Trace} trace @param {{iteration: number | null, line: number | null}} view */
export function stepOf(trace, { iteration, line }) {
  const loop = loopOf(trace);
  const index = loop.findIndex(({ number }) => number === line);
  const k = Math.min(iteration ?? trace.last, trace.last);
  return stepAt(trace, index < 0 ? 0 : k * loop.length + index + 1);
}

/** The line after which an iteration's outputs are there. @param {Trace} trace */
export const outputLine = (trace) =>
  (
    loopOf(trace).find((line) => line.assigns === "v") ??
    trace.rule.lines[trace.rule.lines.length - 1]
  ).number;
