// @ts-check
// One example's routing, and what follows from its numbers. trace_numbers.py writes them.
// k is an iteration, i a voter and j an output.

import { greyImage, levelAt } from "./image.js";
import { range } from "./numbers.js";
import { dot, highestFirst, norm, plus, sum } from "./vectors.js";

/**
 * @typedef {import("./vectors.js").Vector} Vector
 * @typedef {import("./image.js").Image} Image
 * @typedef {{types: number, grid: number, size: number, stride: number}} Windows
 * @typedef {{number: number, code: string, comment: string, assigns: "b" | "c" | "s" | "v" | null,
 *   in_loop: boolean}} Line
 * @typedef {{name: string, lines: Line[], loops: boolean, squashes: boolean,
 *   addsAgreement: boolean, measure: "dot" | "density" | "distance" | "pose"}} Rule
 *   See rule.py.
 * @typedef {{code: string, message: string, line: number, iteration: number,
 *   details: Record<string, string | number | boolean>}} Finding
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
  /** @type {Vector[][] | undefined} */
  #logits;

  /** @param {any} numbers */
  constructor(numbers) {
    /** @type {string[]} */
    this.names = numbers.names;
    /** Its name, in a network of several. @type {string} */
    this.layer = numbers.layer ?? "";
    /** Whether the outputs feed another layer, and so are not classes. @type {boolean} */
    this.hidden = numbers.hidden ?? false;
    /** How many of the longest outputs are the answer. @type {number} */
    this.answerCount = this.hidden ? 0 : (numbers.answers ?? 1);
    /** @type {string[] | null} */
    this.voterNames = numbers.voterNames ?? null;
    /** @type {Rule} */
    this.rule = numbers.rule;
    /** How many voters there are. @type {number} */
    this.inputs = numbers.inputs;
    /** Those whose numbers are here: all of them, unless this is an excerpt. @type {number[]} */
    this.voters = numbers.voters ?? range(this.inputs);
    /** The same voters, by how much they add to or take from the outputs that end up long.
     * @type {number[]} */
    this.strongest = numbers.strongest;
    /** A rule that does not loop has one iteration, however many were asked for.
     * @param {any[]} iterations */
    const distinct = (iterations) => (this.rule.loops ? iterations : iterations?.slice(0, 1));
    /** @param {any[]} rows */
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
    this.b = distinct(numbers.b).map(byVoter);
    /** [k][i][j] @type {Vector[][]} */
    this.c = distinct(numbers.c).map(byVoter);
    /** [k][j] @type {Vector[][]} */
    this.s = distinct(numbers.s);
    /** [k][j] @type {Vector[][]} */
    this.v = distinct(numbers.v);
    /** Of each vote in s. Only a rule that fits Gaussians has others than c. @type {Vector[][]} */
    this.weights = distinct(numbers.weight)?.map(byVoter) ?? this.c;
    /** [k][j], of such a rule's Gaussians, whose means are s. @type {Vector[][] | null} */
    this.variance = distinct(numbers.variance) ?? null;
    this.lengths = this.v.map((outputs) => outputs.map(norm));
    this.sLengths = this.s.map((outputs) => outputs.map(norm));
    this.iterations = this.v.length;
    this.last = this.iterations - 1;
    this.winner = this.ranked()[0];

    // The network's input is at most one of these three.
    /** @type {Image | null} */
    this.image = numbers.image;
    /** By channel. @type {Vector[] | null} */
    this.signal = numbers.signal ?? null;
    /** @type {string[] | null} */
    this.tokens = numbers.tokens ?? null;
    /** @type {Windows | null} */
    this.windows = numbers.windows;
    /** The hash of the weights. @type {string} */
    this.model = numbers.model;
    /** @type {{untrained: boolean, silenced: number[], misled: number[]}} */
    this.changes = numbers.changes;
    /** What each misled voter saw. @type {Image[] | null} */
    this.wrongParts = numbers.wrongParts;
    /** The answer's capsules, decoded. @type {Image[]} */
    this.decoded = numbers.decoded ?? [];
    /** If they were asked for. By output: these voters' votes, and then each iteration's v, decoded.
     * @type {{voters: number[], outputs: number[], images: Image[][]} | null} */
    this.guesses = numbers.guesses ?? null;
    /** Why the model is not sure. @type {string | null} */
    this.doubt = numbers.doubt ?? null;
    /** If they were asked for. @type {Layers | null} */
    this.layers = numbers.layers ?? null;

    /** Which of b, c, s and v are someone else's own. @type {string[]} */
    this.given = numbers.given ?? [];
    /** Whether there were such numbers, which a routing of ours has replaced. @type {boolean} */
    this.isReplaced = numbers.isReplaced ?? false;
    /** Of the whole file or network that those came from. @type {Finding[]} */
    this.findings = numbers.findings ?? [];
    /** Whether no findings means no faults. The site can only find the large ones. */
    this.isChecked = numbers.findings !== null && !numbers.isRoughlyChecked;
    /** The paper's routing of the same votes. @type {Trace | null} */
    this.paper =
      numbers.paper &&
      new Trace({ ...numbers, ...numbers.paper, paper: null, given: [], isReplaced: true });
    /** @type {{examples: number, shape: number[], swapped: boolean, canSwap: boolean} | undefined} */
    this.file = numbers.file;
  }

  /** The winner, the runner-up, and the rest. */
  ranked(k = this.last) {
    return highestFirst(range(this.names.length), (j) => this.lengths[k][j]);
  }

  /** What the network reads: the longest output, two for a model of overlapping digits, and none
   * in a hidden layer. */
  answers(k = this.last) {
    return this.ranked(k).slice(0, this.answerCount);
  }

  /** Its number, and its word if it has one. @param {number} i */
  voterName(i) {
    return this.voterNames ? `${i} “${this.voterNames[i]}”` : String(i);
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

  /** The part of the final ‖s_j‖ that these voters give. Past 1, the others pull against it.
   * @param {number[]} voters @param {number} j */
  share(voters, j) {
    return (
      sum(voters.map((i) => this.contribution(this.last, i, j))) / this.sLengths[this.last][j] || 0
    );
  }

  /** Whether the rule's lines are those of Procedure 1, with routing on or off. */
  get isProcedure() {
    return this.rule.addsAgreement || this.rule.name === "none";
  }

  /** Whether these are someone's own Procedure 1, with a fault in this line, or in any.
   * @param {number} [line] */
  isFaulty(line) {
    const isFound = this.findings.some((each) => each.line === (line ?? each.line));
    return isFound && this.given.length > 0 && this.isProcedure;
  }

  /** Whether every voter first shares itself out evenly. */
  get startsEven() {
    const even = (/** @type {number} */ c) => Math.abs(c * this.names.length - 1) < 1e-2;
    return this.voters.every((i) => Array.from(this.c[0][i]).every(even));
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
    this.#logits ??= this.updatesLogits ? [...b, this.rule.addsAgreement ? updated() : b[last]] : b;
    return this.#logits;
  }
}

/** The ink that a voter saw at any pixel of the image, or null outside its window.
 * @param {Trace} trace @param {number} i @returns {(x: number, y: number) => number | null} */
export function partOf({ image, windows, changes, wrongParts }, i) {
  if (!image || !windows) return () => null;
  const [{ top, left }, { size }] = [placeOf(windows, i), windows];
  const wrong = wrongParts?.[changes.misled.indexOf(i)];
  return (x, y) => {
    if (x < left || x >= left + size || y < top || y >= top + size) return null;
    return wrong ? levelAt(wrong, x - left, y - top) : levelAt(image, x, y);
  };
}

/** A voter's part in its place: its window is lit, and the rest of the digit is faint.
 * @param {Trace} trace @param {number} i */
export function partImage(trace, i) {
  const { image, windows } = trace;
  if (!image || !windows) return null;
  const seen = partOf(trace, i);
  return greyImage(image.width, image.height, (x, y) => {
    const ink = seen(x, y);
    return ink === null ? 0.25 * levelAt(image, x, y) : 62 + 0.757 * ink;
  });
}

/** In bits: log₂ J for an even split, and 0 for a voter that has decided. @param {Vector} c */
export const entropy = (c) =>
  sum(Array.from(c, (share) => (share > 0 ? -share * Math.log2(share) : 0)));
