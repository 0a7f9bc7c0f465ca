// @ts-check
// The board of guesses without its pictures: who is on it, its marks, and what is said of it.
// The marks and the words both come from the trace's one judgement.

import { fixed } from "./format.js";
import { judge, rivalOf } from "./judgement.js";

/**
 * @typedef {import("./trace.js").Trace} Trace
 * @typedef {import("./judgement.js").Judgement} Judgement
 * @typedef {object} Board
 * @property {Trace} trace
 * @property {Trace} sound  The same with no wrong part.
 * @property {number[]} voters  In reading order.
 * @property {number[]} outputs  The digit's own winner, and the rival.
 * @typedef {[key: string, values: Record<string, string | number>]} Claim  One sentence.
 */

export const SHOWN_PARTS = 8;

/** The first few, in reading order. @param {number[]} ranked */
export const shownOf = (ranked) => ranked.slice(0, SHOWN_PARTS).sort((a, b) => a - b);

/**
 * The parts and the winner are chosen on the digit as it is, so that each keeps its place through
 * any change. A wrong part never leaves for a sound one, so it can always be put right.
 * @param {Trace} own  Of the digit as it is. @param {Trace} trace @param {number | null} chosenRival
 */
export function cast(own, trace, chosenRival) {
  const isSound = (/** @type {number} */ i) => Number(!trace.changes.misled.includes(i));
  const voters = shownOf(own.strongest.toSorted((a, b) => isSound(a) - isSound(b)));
  if (chosenRival !== null && chosenRival !== own.winner && chosenRival < own.names.length)
    return { voters, outputs: [own.winner, chosenRival] };
  // The rival stays the same until another class is clearly longer.
  const contender = rivalOf(trace, own.winner);
  const takesOver = judge(trace).contends(contender) || contender === trace.winner;
  return { voters, outputs: [own.winner, takesOver ? contender : rivalOf(own, own.winner)] };
}

/** The numbers and ticks in each output's row. @param {Board} board @param {number} k */
export function marksOf({ trace, voters, outputs }, k) {
  const now = judge(trace, k);
  return outputs.map((j) => ({
    name: trace.names[j],
    length: now.lengths[j],
    standing: now.standing(j),
    agreeing: now.agreeing(voters, j).length,
    verdicts: voters.map((i) => now.verdict(i, j)),
    couplings: voters.map((i) => trace.c[k][i][j]),
  }));
}

/** What a sentence may say of one output. @param {Judgement} now @param {number[]} voters @param {number} j */
const valuesOf = (now, voters, j) => ({
  name: now.trace.names[j],
  length: fixed(now.lengths[j]),
  n: now.agreeing(voters, j).length,
  all: voters.length,
  even: fixed(1 / now.lengths.length),
});

/** What the Agreement page says. The keys are under `agreement.says`.
 * @param {Board} board @param {number} k @returns {Claim[]} */
export function claimsOf(board, k) {
  const { trace, voters, outputs } = board;
  const now = judge(trace, k);
  if (!now.isRouted) return [[trace.last ? "even" : "unrouted", valuesOf(now, voters, now.leader)]];
  const claims = trace.changes.misled.length ? ofWrongParts(board, now) : ofContest(board, now);
  const [ticks, others] = (outputs[1] === now.leader ? outputs.toReversed() : outputs).map(
    (j) => now.agreeing(voters, j).length,
  );
  // Counting ticks would pick the wrong winner here, so say what else counts.
  if (outputs.includes(now.leader) && others > ticks)
    claims.push(["not_ticks_alone", { all: trace.inputs }]);
  return claims;
}

/** A headline where there is news, and then each row's votes. @param {Board} board @param {Judgement} now */
function ofContest({ trace, voters, outputs: [j, rival] }, now) {
  const [own, theirs] = [j, rival].map((each) => now.accord(voters, each));
  const start = judge(trace, 0);
  const of = (/** @type {number} */ each) => valuesOf(now, voters, each);
  /** @type {Claim[]} */
  const claims = [];
  if (!trace.last) claims.push(["no_loop", {}]);
  if (trace.variance) claims.push(["gaussians", {}]);

  const isTie = now.isTied(j, rival) && [j, rival].includes(now.leader);
  if (isTie) claims.push(["tie", {}]);
  else if (now.leader !== j) claims.push(["leads", of(now.leader)]);
  else if (now.standing(j) === "longest") claims.push(["no_winner", {}]);
  else if (now.isFinal && start.leader !== j) claims.push(["overtook", of(start.leader)]);

  const grows = !isTie && now.favours(voters, j) && now.lengths[j] > start.lengths[j];
  // Only a sum of votes is short because they are. A Gaussian's activation has other causes.
  const isSummed = now.isFinal && now.leader === j && trace.rule.measure === "dot";
  const kind = { agree: grows ? "widens" : "agree", short: isSummed ? "short" : "light" };
  claims.push([`winner.${own === "agree" || own === "short" ? kind[own] : own}`, of(j)]);
  claims.push([`rival.${theirs}`, of(rival)]);
  const prefers = (/** @type {number} */ one, /** @type {number} */ other) =>
    voters.some((i) => now.favours([i], one) && now.coupling([i], one) > now.coupling([i], other));
  if (now.contends(rival) && prefers(rival, j) && prefers(j, rival)) claims.push(["torn", {}]);
  return claims;
}

/** What became of the wrong parts that are in view, and of the answer.
 * @param {Board} board @param {Judgement} now @returns {Claim[]} */
function ofWrongParts({ trace, sound, voters, outputs }, now) {
  const before = judge(sound, now.k);
  const { misled } = trace.changes;
  const framed = voters.filter((i) => misled.includes(i));
  const j = outputs.includes(before.leader) ? before.leader : outputs[0];
  const values = {
    ...valuesOf(now, framed, j),
    before: fixed(before.coupling(framed, j)),
    after: fixed(now.coupling(framed, j)),
  };
  const answer = now.changedAnswer(before) ? "gives_way" : "holds";
  const was = trace.names[before.leader];
  /** @type {Claim[]} */
  const hidden = misled.length > framed.length ? [["hidden", { n: misled.length }]] : [];
  return [
    ...hidden,
    [`${framed.length > 1 ? "many" : "one"}.${now.fate(before, framed, j)}`, values],
    [now.isFinal ? answer : "leads", { ...valuesOf(now, voters, now.leader), was }],
  ];
}

/** What the Train page says of a network's last iteration. The keys are under `train.says`.
 * @param {Board} board @param {number} step @returns {Claim[]} */
export function claimsOfTraining({ trace, voters, outputs: [j] }, step) {
  const now = judge(trace);
  const c = fixed(Math.max(...voters.map((i) => now.coupling([i], j))));
  const values = { ...valuesOf(now, voters, j), step, c };
  if (!step) return [["untrained", values]];
  const accord = now.accord(voters, j);
  return [
    [accord === "cancel" ? "differ" : accord, values],
    [now.isRouted ? "share" : "unrouted", values],
  ];
}

/** What the Rules page says of the winner's row. The keys are under `compare.says`.
 * @param {Board} board @param {number} k @returns {Claim} */
export function claimOfRule({ trace, voters, outputs: [j, rival] }, k) {
  const now = judge(trace, k);
  const other = now.leader === j ? rival : now.leader;
  const theirs = { other: trace.names[other], other_length: fixed(now.lengths[other]) };
  return [now.leader === j ? "ahead" : "behind", { ...valuesOf(now, voters, j), ...theirs }];
}
