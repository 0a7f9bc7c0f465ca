// @ts-check
// One example's routing, and what follows from its numbers. trace_numbers.py writes them.
// k is an iteration, i a voter and j an output.

import { range } from "./numbers.js";
import { dot, highestFirst, norm, plus, sum } from "./vectors.js";

/**
 * @typedef {import("./vectors.js").Vector} Vector
 * @typedef {{types: number, grid: number, size: number, stride: number}} Windows
 * @typedef {{number: number, code: string, comment: string, assigns: string | null,
 *   in_loop: boolean}} Line
 * @typedef {{code: string, message: string, line: number, iteration: number,
 *   details: Record<string, string | number>}} Finding
 *
 * @typedef {object} Layers  From calls/layers.py.
 * @property {Vector[]} maps  Conv1's most active feature maps, each row after row.
 * @property {number[]} filters  Their numbers.
 * @property {Vector[]} lengths  Of the primary capsules, by type and then place.
 * @property {Record<string, {shape: number[], parameters: number,
 *   steps: {weight: number[], bias: boolean}[]}>} all
 */

export const SHOWN_VOTERS = 40; // of the strongest, wherever all would be too many to read

/** Where a voter lies, and the corner of its window. @param {Windows} windows @param {number} i */
export function placeOf({ grid, stride }, i) {
  const [row, column] = [Math.floor(i / grid) % grid, i % grid];
  return { type: Math.floor(i / grid ** 2), row, column, top: stride * row, left: stride * column };
}

export class Trace {
  /** @type {number[] | undefined} */
  #strongest;
  /** @type {Vector[][] | undefined} */
  #logits;

  /** @param {any} numbers */
  constructor(numbers) {
    /** @type {string[]} */
    this.names = numbers.names;
    /** @type {{name: string, lines: Line[]}} */
    this.rule = numbers.rule;
    /** How many voters there are. @type {number} */
    this.inputs = numbers.inputs;
    /** Those whose numbers are here: all of them, unless this is an excerpt. @type {number[]} */
    this.voters = numbers.voters ?? range(this.inputs);
    /** @template T @param {T[]} rows @returns {T[]} */
    const byVoter = (rows) => {
      const all = Array(this.inputs);
      for (const [row, i] of this.voters.entries()) all[i] = rows[row];
      return all;
    };
    /** [i][j] @type {Vector[][]} */
    this.uHat = byVoter(numbers.uHat);
    /** [i] @type {Vector[] | null} */
    this.u = numbers.u && byVoter(numbers.u);
    /** [k][i][j] @type {Vector[][]} */
    this.b = numbers.b.map(byVoter);
    /** [k][i][j] @type {Vector[][]} */
    this.c = numbers.c.map(byVoter);
    /** [k][j] @type {Vector[][]} */
    this.s = numbers.s;
    /** [k][j] @type {Vector[][]} */
    this.v = numbers.v;
    /** Of each vote in s. Only a rule that fits Gaussians has others than c. @type {Vector[][]} */
    this.weights = numbers.weight?.map(byVoter) ?? this.c;
    /** [k][j], of such a rule's Gaussians, whose means are s. @type {Vector[][] | null} */
    this.variance = numbers.variance ?? null;
    this.lengths = this.v.map((outputs) => outputs.map(norm));
    this.sLengths = this.s.map((outputs) => outputs.map(norm));
    this.iterations = this.v.length;
    this.last = this.iterations - 1;
    this.winner = this.ranked()[0];

    /** @type {Uint8Array | null} */
    this.image = numbers.image;
    /** @type {Windows | null} */
    this.windows = numbers.windows;
    /** The hash of the weights. @type {string} */
    this.model = numbers.model;
    /** @type {{untrained: boolean, silenced: number[], misled: number[]}} */
    this.changes = numbers.changes;
    /** What each misled voter saw. @type {Uint8Array[] | null} */
    this.wrongParts = numbers.wrongParts;
    /** The answer's capsules, decoded. @type {Uint8Array[]} */
    this.decoded = numbers.decoded ?? [];
    /** Why the model is not sure. @type {string | null} */
    this.doubt = numbers.doubt ?? null;
    /** If they were asked for. @type {Layers | null} */
    this.layers = numbers.layers ?? null;

    /** Which of b, c, s and v are someone else's own. @type {string[]} */
    this.given = numbers.given ?? [];
    /** @type {Finding[]} */
    this.findings = numbers.findings ?? [];
    /** Only a back end with Python can look for faults. */
    this.isChecked = numbers.findings !== null;
    /** The paper's routing of the same votes. @type {Trace | null} */
    this.paper =
      numbers.paper &&
      new Trace({ ...numbers, ...numbers.paper, paper: null, given: [], findings: [] });
    /** @type {{examples: number, shape: number[], swapped: boolean, canSwap: boolean} | undefined} */
    this.file = numbers.file;
  }

  /** The winner, the runner-up, and the rest. */
  ranked(k = this.last) {
    return highestFirst(range(this.names.length), (j) => this.lengths[k][j]);
  }

  /** û_j|i · v_j. @param {number} k @param {number} i @param {number} j */
  agreement(k, i, j) {
    return dot(this.uHat[i][j], this.v[k][j]);
  }

  /** c_ij û_j|i, measured along s_j. It is signed, and its sum over i is ‖s_j‖.
   * @param {number} k @param {number} i @param {number} j */
  contribution(k, i, j) {
    return (this.weights[k][i][j] * dot(this.uHat[i][j], this.s[k][j])) / this.sLengths[k][j] || 0;
  }

  /** The voters, by how much they add to or take from the outputs that end up long. */
  get strongest() {
    const { last } = this;
    this.#strongest ??= highestFirst(this.voters, (i) =>
      sum(this.lengths[last].map((length, j) => length * Math.abs(this.contribution(last, i, j)))),
    );
    return this.#strongest;
  }

  /** The part of the final ‖s_j‖ that these voters give. Past 1, the others pull against it.
   * @param {number[]} voters @param {number} j */
  share(voters, j) {
    return (
      sum(voters.map((i) => this.contribution(this.last, i, j))) / this.sLengths[this.last][j] || 0
    );
  }

  /** Whether the rule says that v is s, squashed. */
  get squashes() {
    return this.rule.lines.some((line) => line.assigns === "v" && line.code.includes("$squash$"));
  }

  /** Whether every voter first shares itself out evenly. */
  get startsEven() {
    const even = (/** @type {number} */ c) => Math.abs(c * this.names.length - 1) < 1e-2;
    return this.voters.every((i) => Array.from(this.c[0][i]).every(even));
  }

  /** Whether the rule's update of b is that of Procedure 1. */
  get addsAgreement() {
    return this.rule.name === "dynamic";
  }

  /** Whether the rule ends each iteration by updating b. */
  get updatesLogits() {
    const assigned = this.rule.lines.flatMap((line) => (line.in_loop ? [line.assigns] : []));
    return assigned.indexOf("b") > assigned.indexOf("c");
  }

  /** b at the start and after each update, the last of which never reaches the output.
   * No trace records that one, so it is left out unless it is a plain sum. */
  get logits() {
    const { b, last } = this;
    const updated = () =>
      b[last].map((row, i) =>
        plus(
          row,
          this.names.map((_, j) => this.agreement(last, i, j)),
        ),
      );
    this.#logits ??= this.updatesLogits ? [...b, this.addsAgreement ? updated() : b[last]] : b;
    return this.#logits;
  }
}

/** The ink that a voter saw at any pixel of the image, or null outside its window.
 * @param {Trace} trace @param {number} i @returns {(x: number, y: number) => number | null} */
export function partOf({ image, windows, changes, wrongParts }, i) {
  if (!image || !windows) return () => null;
  const [{ top, left }, { size }] = [placeOf(windows, i), windows];
  const [side, wrong] = [Math.sqrt(image.length), wrongParts?.[changes.misled.indexOf(i)]];
  return (x, y) => {
    if (x < left || x >= left + size || y < top || y >= top + size) return null;
    return wrong ? wrong[(y - top) * size + x - left] : image[y * side + x];
  };
}

/** In bits: log₂ J for an even split, and 0 for a voter that has decided. @param {Vector} c */
export const entropy = (c) =>
  sum(Array.from(c, (share) => (share > 0 ? -share * Math.log2(share) : 0)));
