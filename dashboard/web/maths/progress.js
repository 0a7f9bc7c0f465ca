// @ts-check
// What one iteration achieved. The diagram of couplings and the sentence above it both read this.

/** @typedef {import("./trace.js").Trace} Trace */

const NOTICEABLE_COUPLING = 0.02;
const NOTICEABLE_LENGTH = 0.005;

/** Whether a voter sends an output noticeably more than an even share.
 * @param {Trace} trace @param {number} k @param {number} i @param {number} j */
export const favours = ({ c, names }, k, i, j) =>
  c[k][i][j] > 1 / names.length + NOTICEABLE_COUPLING;

/** How many of these voters favour one of these outputs, and their largest coupling to any.
 * @param {Trace} trace @param {number} k @param {number[]} voters @param {number[]} outputs */
export const backing = (trace, k, voters, outputs) => ({
  count: voters.filter((i) => outputs.some((j) => favours(trace, k, i, j))).length,
  coupling: Math.max(...voters.flatMap((i) => outputs.map((j) => trace.c[k][i][j]))),
});

/** How the longest output has fared since the iteration before. @param {Trace} trace @param {number} k */
export function progress(trace, k) {
  const earlier = Math.max(k - 1, 0);
  const [leader, runnerUp] = trace.ranked(k);
  const [formerLeader] = trace.ranked(earlier);
  const [before, length] = [earlier, k].map((each) => trace.lengths[each][leader]);
  const readsTwo = trace.answers(k).length > 1;
  const rival = formerLeader === leader || readsTwo ? runnerUp : formerLeader;
  let outcome = length > before ? "grew" : "shrank";
  if (Math.abs(length - before) < NOTICEABLE_LENGTH) outcome = "steady";
  if (formerLeader !== leader) outcome = "overtook";
  if (k === 0) outcome = "first";
  if (readsTwo) outcome = "two";
  return { outcome, leader, rival, length, before, rivalLength: trace.lengths[k][rival] };
}

/** The fewest voters that give half of the winner's ‖s_j‖, or null if an excerpt holds too few.
 * @param {Trace} trace */
export function votersForHalf(trace) {
  const shares = trace.voters.map((i) => trace.share([i], trace.winner)).sort((a, b) => b - a);
  let [count, total] = [0, 0];
  while (total < 0.5 && count < shares.length) total += shares[count++];
  return total < 0.5 ? null : count;
}
