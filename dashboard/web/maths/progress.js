// @ts-check
// What one iteration achieved, from the side of the output that now leads.

export const NOTICEABLE_COUPLING = 0.02;
const NOTICEABLE_LENGTH = 0.005;

/** @param {import("./trace.js").Trace} trace @param {number} k */
export function progress(trace, k) {
  const earlier = Math.max(k - 1, 0);
  const [leader, runnerUp] = trace.ranked(k);
  const [formerLeader] = trace.ranked(earlier);
  const [before, length] = [earlier, k].map((each) => trace.lengths[each][leader]);
  const rival = formerLeader === leader ? runnerUp : formerLeader;
  let outcome = length > before ? "grew" : "shrank";
  if (Math.abs(length - before) < NOTICEABLE_LENGTH) outcome = "steady";
  if (formerLeader !== leader) outcome = "overtook";
  const rise = (/** @type {number} */ i) => trace.c[k][i][leader] - trace.c[earlier][i][leader];
  return {
    outcome: k ? outcome : trace.startsEven ? "even" : "first",
    leader,
    rival,
    length,
    before,
    rivalLength: trace.lengths[k][rival],
    coupling: Math.max(...trace.voters.map((i) => trace.c[k][i][leader])),
    converts: trace.voters.filter((i) => rise(i) > NOTICEABLE_COUPLING).length,
  };
}

/** The fewest voters that give half of the winner's ‖s_j‖. @param {import("./trace.js").Trace} trace */
export function votersForHalf(trace) {
  const shares = trace.voters.map((i) => trace.share([i], trace.winner)).sort((a, b) => b - a);
  let [count, total] = [0, 0];
  while (total < 0.5 && count < shares.length) total += shares[count++];
  return count;
}
