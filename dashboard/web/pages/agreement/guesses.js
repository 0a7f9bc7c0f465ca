// @ts-check
// What the page shows: the digit's strongest parts, and the whole digit that each predicts.

import { bytesOf } from "../../backend/wire.js";
import { inked } from "../../draw/source.js";
import { range } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { rivalOf } from "../../trace/agreement.js";
import { highestFirst, sum } from "../../trace/vectors.js";
import { knob } from "../../widgets/knobs.js";

/**
 * @typedef {import("../../shell/lab.js").Lab} Lab
 * @typedef {import("../../trace/trace.js").Trace} Trace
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

/** The class whose sample looks least like this digit. @param {Lab} lab @param {Trace} trace */
function unlike(lab, { image, names, winner }) {
  const classes = range(names.length).filter((j) => j !== winner && sampleOf(lab, j));
  const distance = (/** @type {number} */ j) =>
    sum(
      Array.from(bytesOf(sampleOf(lab, j) ?? ""), (level, at) => (level - (image?.[at] ?? 0)) ** 2),
    );
  return highestFirst(classes, distance)[0] ?? TURNED;
}

/** @param {Lab} lab @returns {() => Guesses | null} */
export function followGuesses(lab) {
  const { view } = lab.store;
  const { trace: traceOf, decode } = lab.backend;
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
    const outputs = [own.winner, isValid ? rival : rivalOf(trace, own.winner)];
    const vectors = outputs.map((j) => [
      ...voters.map((i) => trace.uHat[i][j]),
      ...trace.v.map((v) => v[j]),
    ]);
    const images = await decode({
      vectors: vectors.flat(),
      outputs: outputs.flatMap((j, n) => vectors[n].map(() => j)),
    });
    const pictures = [images.slice(0, vectors[0].length), images.slice(vectors[0].length)];
    return { trace, sound, voters, outputs, donor: pixels ? donated : TURNED, pictures };
  });
}
