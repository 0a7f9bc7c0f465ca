// @ts-check
// A network's layers as columns of capsules, and the links between them that are worth drawing.

import { range } from "./numbers.js";
import { highestFirst, mean, norm } from "./vectors.js";

/**
 * @typedef {import("./trace.js").Trace} Trace
 * @typedef {{colour?: string, name?: string, length?: number}} Look
 * @typedef {Look & {length: number}} Capsule
 * @typedef {(layer: number, side: "voter" | "output", n: number) => Look | null | undefined} Looks
 * @typedef {{from: Capsule[], to: Capsule[], c: import("./vectors.js").Vector[]}} Layer
 */

const MOST_LINKS = 520; // in one layer. More would merge into a grey sheet

/**
 * One layer's outputs are the next one's voters, and the two then share a column.
 * @param {Trace[]} traces @param {number | null} iteration  Null: the last. @param {Looks} [look]
 */
export function treeOf(traces, iteration, look) {
  /** @type {Capsule[][]} */
  const columns = [];
  const layers = traces.map((trace, n) => {
    const k = Math.min(iteration ?? trace.last, trace.last);
    /** @param {number} length @param {number} i */
    const voter = (length, i) => ({
      length,
      name: trace.voterNames?.[i],
      ...look?.(n, "voter", i),
    });
    if (columns.at(-1)?.length !== trace.inputs) columns.push(voterLengths(trace).map(voter));
    const named = (/** @type {number} */ j) => (trace.hidden ? undefined : trace.names[j]);
    /** @type {Capsule[]} */
    const outputs = trace.lengths[k].map((length, j) => ({
      ...{ length, name: named(j) },
      ...look?.(n, "output", j),
    }));
    columns.push(outputs);
    return { from: columns[columns.length - 2], to: outputs, c: trace.c[k] };
  });
  return { columns, layers };
}

/** Where the voters' own capsules are not known, their votes say which of them are long.
 * @param {Trace} trace */
function voterLengths({ inputs, u, uHat }) {
  if (u) return range(inputs).map((i) => (u[i] ? norm(u[i]) : 0));
  const lengths = range(inputs).map((i) => (uHat[i] ? mean(uHat[i].map(norm)) : 0));
  const longest = lengths.reduce((most, length) => Math.max(most, length), 0);
  return lengths.map((length) => length / longest || 0);
}

/** @param {number} outputs */
export const mostLinked = (outputs) => Math.max(Math.floor(MOST_LINKS / outputs), 1);

/** The voters whose links are drawn: all of a small layer, and the longest of a large one.
 * @param {Layer} layer */
export function linkedVoters({ from, to, c }) {
  const known = range(from.length).filter((i) => c[i]);
  const count = mostLinked(to.length);
  return known.length <= count ? known : highestFirst(known, (i) => from[i].length).slice(0, count);
}

/**
 * A column of capsules, in their order. Where they are many, several stand in each row.
 * @param {number} count @param {number} height  In pixels.
 */
export function columnShape(count, height) {
  const across = count <= height / 2 ? 1 : Math.ceil(Math.sqrt((count * 44) / height));
  const rows = Math.ceil(count / across);
  const pitch = Math.min(height / rows, across > 1 ? 9 : 64);
  return {
    width: across > 1 ? across * pitch : Math.min(0.8 * pitch, 18),
    radius: Math.min((pitch < 10 ? 0.45 : 0.4) * pitch, 9),
    pitch,
    /** From the middle of the column. @param {number} n */
    at: (n) => [
      ((n % across) - (across - 1) / 2) * pitch,
      (Math.floor(n / across) - (rows - 1) / 2) * pitch,
    ],
  };
}
