// @ts-check
// What the page shows: the digit's strongest parts, and the whole digit that each predicts.

import { bytesOf } from "../../backends/wire.js";
import { inked } from "../../state/digit.js";
import { range } from "../../maths/numbers.js";
import { follow } from "../../state/follow.js";
import { CONTENDS, rivalOf } from "../../maths/judgement.js";
import { partOf } from "../../maths/trace.js";
import { highestFirst, sum } from "../../maths/vectors.js";
import { knob } from "../../state/knobs.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {object} Guesses
 * @property {Trace} trace
 * @property {Trace} sound  The same with no wrong part.
 * @property {number[]} voters  In reading order.
 * @property {number[]} outputs  The digit's own winner, and the rival.
 * @property {number} donor  The class that wrong parts come from, or TURNED.
 * @property {Uint8Array[][]} pictures  By output: each voter's guess, then each iteration's v.
 */

export const SHOWN_PARTS = 8;
export const TURNED = -1;

/** @param {Lab} lab */
export const controlsOf = (lab) => ({
  shear: knob(lab, "agreement.slant", 0, -0.4, 0.4, 0.02),
  thickness: knob(lab, "agreement.thickness", 0, -1, 1.5, 0.05),
  donor: knob(lab, "agreement.donor", TURNED, TURNED, lab.model.names.length - 1),
});

/** A sample of the class. @param {Lab} lab @param {number} j */
export const sampleOf = ({ model }, j) => model.clear.find(({ label }) => label === j)?.pixels;

/** The class whose sample has the most ink where the strongest voter now sees none.
 * @param {Lab} lab @param {Trace} trace */
function unlike(lab, trace) {
  const [part, { size }] = [partOf(trace, trace.strongest[0]), lab.model];
  const strange = (/** @type {number} */ level, /** @type {number} */ at) =>
    Math.max(level - (part(at % size, Math.floor(at / size)) ?? level), 0);
  const classes = range(trace.names.length).filter((j) => j !== trace.winner && sampleOf(lab, j));
  return (
    highestFirst(classes, (j) => sum(Array.from(bytesOf(sampleOf(lab, j) ?? ""), strange)))[0] ??
    TURNED
  );
}

/** @param {Lab} lab @returns {() => Guesses | null} */
export function followGuesses(lab) {
  const { view } = lab.store;
  const traceOf = lab.backend.trace;
  const { shear, thickness, donor } = controlsOf(lab);

  function request() {
    const source = inked(lab);
    const wrong = view.wrongParts.filter((i) => i < lab.model.capsules);
    const change = { shear: shear.get(), thickness: thickness.get() };
    return (
      source && {
        source,
        change,
        wrong,
        from: donor.isSet() ? donor.get() : null,
        rival: view.rival,
      }
    );
  }

  return follow(lab, request, async ({ source, change, wrong, from, rival }) => {
    // The parts are chosen on the digit as it is, so that each keeps its place through any change.
    const own = await traceOf({ source });
    const sound = change.shear || change.thickness ? await traceOf({ source, change }) : own;
    const voters = own.strongest.slice(0, SHOWN_PARTS).sort((a, b) => a - b);
    const donated = from ?? unlike(lab, own);
    const pixels = sampleOf(lab, donated);
    const wrongParts = wrong.map((voter) => ({ voter, source: pixels ? { pixels } : null }));
    const trace = wrong.length ? await traceOf({ source, change, wrongParts }) : sound;

    const isValid = rival !== null && rival !== own.winner && rival < own.names.length;
    // So does the rival, until another one really contends.
    const contender = rivalOf(trace, own.winner);
    const contends = trace.lengths[trace.last][contender] >= CONTENDS || contender === trace.winner;
    const outputs = [own.winner, isValid ? rival : contends ? contender : rivalOf(own, own.winner)];
    const pictures = await decoded(lab, lab.model.name, trace, voters, outputs);
    return { trace, sound, voters, outputs, donor: pixels ? donated : TURNED, pictures };
  });
}

/**
 * For comparing networks. The parts are those with the most ink, and so the same in all of them.
 * @param {Lab} lab @param {import("../../state/view.js").Source} source @param {string} model
 * @returns {Promise<Guesses>}
 */
export async function guessesOf(lab, source, model) {
  const trace = await lab.backend.trace({ source, model });
  const { size } = lab.model;
  /** @param {number} i */
  function ink(i) {
    const part = partOf(trace, i);
    return sum(range(size ** 2).map((at) => part(at % size, Math.floor(at / size)) ?? 0));
  }
  const voters = highestFirst(trace.voters, ink)
    .slice(0, SHOWN_PARTS)
    .sort((a, b) => a - b);
  const outputs = trace.ranked().slice(0, 2);
  const pictures = await decoded(lab, model, trace, voters, outputs);
  return { trace, sound: trace, voters, outputs, donor: TURNED, pictures };
}

/** @param {Lab} lab @param {string} model @param {Trace} trace @param {number[]} voters
 * @param {number[]} outputs */
async function decoded({ backend }, model, trace, voters, outputs) {
  const vectors = outputs.map((j) => [
    ...voters.map((i) => trace.uHat[i][j]),
    ...trace.v.map((v) => v[j]),
  ]);
  const images = await backend.decode({
    model,
    vectors: vectors.flat(),
    outputs: outputs.flatMap((j, n) => vectors[n].map(() => j)),
  });
  return [images.slice(0, vectors[0].length), images.slice(vectors[0].length)];
}
