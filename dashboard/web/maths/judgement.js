// @ts-check
// The one judgement of a trace: who agrees, who leads, what the answer is and what a change did.
// Ticks, counts and sentences all read it, and so cannot contradict each other.

import { measureOf } from "./measures.js";
import { range } from "./numbers.js";
import { highestFirst, mean, norm, plus, scaled, sum } from "./vectors.js";

/** @typedef {import("./trace.js").Trace} Trace */

const PRESENT = 0.5; // a length; halfway between the margin loss's "absent" and "present"
const CONTENDS = 0.3; // a length
const CLOSE = 0.05; // between two lengths
const CANCEL = 0.6; // the share of their lengths that is left in a sum of votes
export const NOTICEABLE_COUPLING = 0.02;

/** @type {WeakMap<Trace, Judgement[]>} */
const made = new WeakMap();

/** Every view of one iteration is given the same judgement. @param {Trace} trace */
export function judge(trace, k = trace.last) {
  const all = made.get(trace) ?? [];
  made.set(trace, all);
  all[k] ??= new Judgement(trace, k);
  return all[k];
}

export class Judgement {
  /** @type {import("./measures.js").Measure | undefined} */
  #measure;

  /** @param {Trace} trace @param {number} k */
  constructor(trace, k) {
    this.trace = trace;
    this.k = k;
    this.lengths = trace.lengths[k];
    this.ranked = trace.ranked(k);
    this.leader = this.ranked[0];
    /** What the network reads: one output, two for overlapping digits, none in a hidden layer. */
    this.answer = trace.answers(k);
    /** The longest output that is neither the leader nor in the answer, if there is one.
     * @type {number | undefined} */
    this.runnerUp = this.ranked[Math.max(this.answer.length, 1)];
    this.isFinal = k === trace.last;
    /** Whether the rule has set the couplings yet. Until then each voter shares itself evenly. */
    this.isRouted = k > 0 || !trace.startsEven;
  }

  // Who leads.

  /** Whether the output says "I am here". A model that knows its usual lengths may ask for more.
   * @param {number} j */
  isLong(j) {
    return this.lengths[j] >= PRESENT && this.trace.doubt !== "short_capsules";
  }

  /** Whether the output is long enough to be worth a mention. @param {number} j */
  contends(j) {
    return this.lengths[j] >= CONTENDS;
  }

  /** Whether both are long, and too near each other to call. @param {number} j @param {number} other */
  isTied(j, other) {
    const gap = Math.abs(this.lengths[j] - this.lengths[other]);
    return this.isLong(j) && this.isLong(other) && gap < CLOSE;
  }

  /** What an output of the answer is called, and null for any other. A hidden layer has no winner.
   * @param {number} j @returns {"leads" | "longest" | "narrowly" | "wins" | null} */
  standing(j) {
    if (!this.answer.length) return j === this.leader ? "longest" : null;
    if (!this.answer.includes(j)) return null;
    if (!this.isFinal) return "leads";
    if (!this.isLong(j)) return "longest";
    return this.runnerUp !== undefined && this.isTied(j, this.runnerUp) ? "narrowly" : "wins";
  }

  // Who agrees.

  get measure() {
    this.#measure ??= measureOf(this.trace, this.k);
    return this.#measure;
  }

  /** Whether a vote agrees with the other votes for its output. @param {number} i @param {number} j */
  verdict(i, j) {
    const { score, agrees, leans } = this.measure;
    const own = score(i, j);
    return own >= agrees ? "yes" : own >= leans ? "partly" : "no";
  }

  /** @param {number[]} voters @param {number} j */
  agreeing(voters, j) {
    return voters.filter((i) => this.verdict(i, j) === "yes");
  }

  /**
   * What these voters' votes for an output come to.
   * - "agree": most of them agree, and the output is long.
   * - "short": most agree, but what they give is too little to make it long.
   * - "cancel": hardly any agree, most of their length is lost in their sum, and the output is short.
   * - "differ": no more than half agree, but they do not cancel, or the rule does not add them up.
   * @param {number[]} voters @param {number} j
   */
  accord(voters, j) {
    const { trace, k } = this;
    const share = this.agreeing(voters, j).length / voters.length;
    if (share > 0.5) return this.isLong(j) ? "agree" : "short";
    const mayCancel = share <= 0.25 && trace.rule.measure === "dot" && this.lengths[j] < PRESENT;
    if (!mayCancel) return "differ";
    const votes = voters.map((i) => scaled(trace.uHat[i][j], trace.weights[k][i][j]));
    const total = votes.reduce((a, b) => plus(a, b));
    return norm(total) < CANCEL * sum(votes.map(norm)) ? "cancel" : "differ";
  }

  /** The mean coupling of these voters to an output. @param {number[]} voters @param {number} j */
  coupling(voters, j) {
    return mean(voters.map((i) => this.trace.c[this.k][i][j]));
  }

  /** Whether routing has noticeably widened these voters' links, on average, beyond an even share.
   * @param {number[]} voters @param {number} j */
  favours(voters, j) {
    return this.coupling(voters, j) - 1 / this.lengths.length >= NOTICEABLE_COUPLING;
  }

  // What a change did. `before` is the judgement of the same input without the change.

  /** Whether the answer is another. The order of two digits does not count. @param {Judgement} before */
  changedAnswer(before) {
    return this.answer.some((j) => !before.answer.includes(j));
  }

  /**
   * What routing makes of changed voters, such as those that were shown a wrong part.
   * - "fits": most of them still agree with the others.
   * - "outvoted": none agrees, and their links have narrowed to no more than an even share.
   * - "weakened": few agree, and their links have narrowed.
   * - "unmoved": few agree, but their links have not narrowed.
   * @param {Judgement} before @param {number[]} voters @param {number} j
   */
  fate(before, voters, j) {
    const agreeing = this.agreeing(voters, j).length;
    if (2 * agreeing > voters.length) return "fits";
    const fall = before.coupling(voters, j) - this.coupling(voters, j);
    if (fall < NOTICEABLE_COUPLING) return "unmoved";
    return agreeing || voters.some((i) => this.favours([i], j)) ? "weakened" : "outvoted";
  }
}

/** The output other than this one that was ever the longest. @param {Trace} trace @param {number} j */
export function rivalOf(trace, j) {
  const others = range(trace.names.length).filter((each) => each !== j);
  return highestFirst(others, (each) => Math.max(...trace.lengths.map((row) => row[each])))[0];
}
