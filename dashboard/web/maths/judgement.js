// @ts-check
// Which parts agree on a whole, and which story that tells.

import { range } from "./numbers.js";
import { cosine, highestFirst, plus } from "./vectors.js";

/** @typedef {import("./trace.js").Trace} Trace */

const PRESENT = 0.5; // a length; halfway between the margin loss's "absent" and "present"
export const CONTENDS = 0.3;
const CLOSE = 0.05;
const AGREES = 0.5; // the cosine of 60°
const LEANS = 0.25; // of about 75°. Unrelated votes stand at about 90°

/** The cosine between a vote and the weighted sum of all the others. With its own vote left in the
 * sum, any long vote would seem to agree. @param {Trace} trace
 * @param {number} k @param {number} i @param {number} j */
export const likeness = ({ uHat, s, weights }, k, i, j) =>
  cosine(uHat[i][j], plus(s[k][j], uHat[i][j], -weights[k][i][j]));

/** @param {Trace} trace @param {number} k @param {number[]} voters @param {number} j */
export const agreeing = (trace, k, voters, j) =>
  voters.filter((i) => likeness(trace, k, i, j) >= AGREES);

/** @param {number} alike  A `likeness`. */
export const verdictOf = (alike) => (alike >= AGREES ? "yes" : alike >= LEANS ? "partly" : "no");

/** What the longest output is called; null for any other.
 * @param {Trace} trace @param {number} k @param {number} j */
export function standingOf(trace, k, j) {
  const [leader, runnerUp] = trace.ranked(k);
  if (leader !== j) return null;
  if (k < trace.last) return "leads";
  if (trace.lengths[k][j] < PRESENT || trace.doubt === "short_capsules") return "longest";
  return isClose(trace, k, [j, runnerUp]) ? "narrowly" : "wins";
}

/** The output other than this one that was ever the longest. @param {Trace} trace @param {number} j */
export function rivalOf(trace, j) {
  const others = range(trace.names.length).filter((each) => each !== j);
  return highestFirst(others, (each) => Math.max(...trace.lengths.map((row) => row[each])))[0];
}

/** Whether both are present, and too near each other to call.
 * @param {Trace} trace @param {number} k @param {number[]} outputs */
function isClose({ lengths }, k, outputs) {
  const [one, other] = outputs.map((j) => lengths[k][j]);
  return Math.min(one, other) >= PRESENT && Math.abs(one - other) < CLOSE;
}

/**
 * What there is to say of two outputs at one iteration.
 * @param {Trace} trace @param {number} k @param {number[]} voters @param {number[]} outputs
 */
export function storyOf(trace, k, voters, [j, rival]) {
  const [length, rivalLength] = [j, rival].map((each) => trace.lengths[k][each]);
  const [own, theirs] = [j, rival].map(
    (each) => agreeing(trace, k, voters, each).length / voters.length,
  );
  if (k === 0 && trace.startsEven) return trace.last ? "even" : "unrouted";
  if (!trace.last) return "one_pass";
  if (trace.variance) return "gaussians";
  if (isClose(trace, k, [j, rival])) return "close";
  if (trace.ranked(k)[0] !== j) return "behind";
  if (length < PRESENT) return k === trace.last ? "none" : "gaining";
  if (trace.ranked(0)[0] === rival) return "overtook";
  const hasCamp = voters.some((i) => trace.c[k][i][rival] > trace.c[k][i][j]);
  if (rivalLength >= CONTENDS) return own && theirs ? (hasCamp ? "split" : "favoured") : "longer";
  return own > 0.5 && theirs < 0.5 ? "clear" : "longer";
}
