// @ts-check
// A trace's numbers as tables for a spreadsheet. What has not been computed yet is left empty.

import { range } from "./numbers.js";
import { placeOf } from "./trace.js";

/**
 * @typedef {{trace: import("./trace.js").Trace, step: import("./steps.js").Step, j: number}} Scene
 * @typedef {(string | number | false)[][]} Rows
 */

/** @type {Record<string, (scene: Scene) => Rows>} */
export const TABLES = {
  couplings({ trace, step }) {
    const { names, windows } = trace;
    const where = (/** @type {number} */ i) =>
      windows ? Object.values(placeOf(windows, i)).slice(0, 3) : [];
    const rows = trace.voters.flatMap((i) =>
      names.map((name, j) => [
        step.position && step.iteration + 1,
        i,
        ...where(i),
        j,
        name,
        trace.logits[step.b][i][j],
        step.c >= 0 && trace.c[step.c][i][j],
        step.v >= 0 && trace.agreement(step.v, i, j),
        step.s >= 0 && trace.contribution(step.s, i, j),
      ]),
    );
    const place = windows ? ["type", "row", "column"] : [];
    return [
      ["iteration", "i", ...place, "j", "class", "b", "c", "agreement", "contribution"],
      ...rows,
    ];
  },
  outputs({ trace }) {
    const rows = trace.v.flatMap((outputs, k) =>
      outputs.map((v, j) => [
        k + 1,
        j,
        trace.names[j],
        trace.sLengths[k][j],
        trace.lengths[k][j],
        ...v,
      ]),
    );
    return [
      ["iteration", "j", "class", "s_length", "v_length", ...dimensions(trace, "v")],
      ...rows,
    ];
  },
  votes: ({ trace, j }) => [
    ["i", "j", "class", ...dimensions(trace, "u_hat")],
    ...trace.voters.map((i) => [i, j, trace.names[j], ...trace.uHat[i][j]]),
  ],
};

/** @param {Scene["trace"]} trace @param {string} symbol */
const dimensions = (trace, symbol) => range(trace.v[0][0].length).map((d) => `${symbol}${d}`);

/** @param {Rows[number][number]} value */
function cell(value) {
  if (typeof value !== "string") return value === false ? "" : Number(value.toPrecision(7));
  // A spreadsheet would run a name that starts like a formula.
  const text = /^\s*[=+\-@]/.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Rows} rows @param {string} origin  For a last column, since CSV has no place for a title. */
export function toCsv(rows, origin) {
  const lines = rows.map((row, n) => `${[...row, n ? origin : "view"].map(cell).join(",")}\r\n`);
  return `\ufeff${lines.join("")}`; // without that mark, Excel misreads names that are not ASCII
}
