// @ts-check
// What one iteration achieved. The diagram of couplings and the sentence above it both read this.

import { judge } from "./judgement.js";

/** @typedef {import("./trace.js").Trace} Trace */

const NOTICEABLE_LENGTH = 0.005;

/** How many of these voters favour one of these outputs, and their largest coupling to any.
 * @param {Trace} trace @param {number} k @param {number[]} voters @param {number[]} outputs */
export const backing = (trace, k, voters, outputs) => ({
  count: voters.filter((i) => outputs.some((j) => judge(trace, k).favours([i], j))).length,
  coupling: Math.max(...voters.flatMap((i) => outputs.map((j) => trace.c[k][i][j]))),
});

/** How the longest output has fared since the iteration before. @param {Trace} trace @param {number} k */
export function progress(trace, k) {
  const [now, earlier] = [judge(trace, k), judge(trace, Math.max(k - 1, 0))];
  const { leader, ranked, lengths } = now;
  const [before, length] = [earlier.lengths[leader], lengths[leader]];
  const [readsTwo, overtook] = [now.answer.length > 1, earlier.leader !== leader];
  const rival = overtook && !readsTwo ? earlier.leader : ranked[1];
  let outcome = length > before ? "grew" : "shrank";
  if (Math.abs(length - before) < NOTICEABLE_LENGTH) outcome = "steady";
  if (overtook) outcome = "overtook";
  if (k === 0) outcome = "first";
  if (readsTwo) outcome = "two";
  return { outcome, leader, rival, length, before, rivalLength: lengths[rival] };
}

/** The fewest voters that give half of the winner's ‖s_j‖, or null if an excerpt holds too few.
 * @param {Trace} trace */
export function votersForHalf(trace) {
  const shares = trace.voters.map((i) => trace.share([i], trace.winner)).sort((a, b) => b - a);
  let [count, total] = [0, 0];
  while (total < 0.5 && count < shares.length) total += shares[count++];
  return total < 0.5 ? null : count;
}
