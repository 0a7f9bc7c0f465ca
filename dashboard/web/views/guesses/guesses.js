// @ts-check
// What the page shows: the digit's strongest parts, and the whole digit that each predicts.

import { cast, shownOf } from "../../maths/board.js";
import { imageOf, levelAt } from "../../maths/image.js";
import { rivalOf } from "../../maths/judgement.js";
import { range } from "../../maths/numbers.js";
import { same } from "../../maths/same.js";
import { partOf } from "../../maths/trace.js";
import { highestFirst, sum } from "../../maths/vectors.js";
import { inked } from "../../state/digit.js";
import { knob } from "../../state/knobs.js";
import { useFollow, useLab, useRef } from "../../ui/h.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {import("../../maths/board.js").Board & {donor: number,
 *   decoded: import("../../maths/image.js").Image[][]}} Guesses
 *   `donor` is the class that wrong parts come from, or TURNED. `decoded` holds, by output, each
 *   voter's guess and then each iteration's v.
 */

export const TURNED = -1;

/** @param {Lab} lab */
export const controlsOf = (lab) => ({
  shear: knob(lab, "agreement.slant", 0, -0.4, 0.4, 0.02),
  thickness: knob(lab, "agreement.thickness", 0, -1, 1.5, 0.05),
  donor: knob(lab, "agreement.donor", TURNED, TURNED, lab.model.names.length - 1),
});

/** A sample of the class. @param {Lab} lab @param {number} j */
export const sampleOf = ({ model }, j) => model.clear.find(({ label }) => label === j)?.pixels;

/** The total of some measure over the pixels of an input.
 * @param {Lab} lab @param {(x: number, y: number) => number} measure */
const overImage = ({ model: { size } }, measure) =>
  sum(range(size ** 2).map((at) => measure(at % size, Math.floor(at / size))));

/** The class whose sample has the most ink where the strongest voter now sees none.
 * @param {Lab} lab @param {Trace} trace */
function unlike(lab, trace) {
  const part = partOf(trace, trace.strongest[0]);
  /** @param {number} j */
  function strangeInk(j) {
    const sample = imageOf(sampleOf(lab, j) ?? "");
    return overImage(lab, (x, y) => Math.max(levelAt(sample, x, y) - (part(x, y) ?? 255), 0));
  }
  const classes = range(trace.names.length).filter((j) => j !== trace.winner && sampleOf(lab, j));
  return highestFirst(classes, strangeInk)[0] ?? TURNED;
}

/** The guesses of the digit's strongest parts, with the user's wrong parts and change of pose. */
export function useGuesses() {
  const lab = useLab();
  const { view, backend } = lab;
  const { shear, thickness, donor } = controlsOf(lab);
  /** The digit as it is, which a slider need not ask for again. */
  const kept = useRef(/** @type {{source: unknown, trace: Trace} | null} */ (null));

  function request() {
    const source = inked(lab);
    const wrong = view.wrongParts.filter((i) => i < lab.model.capsules);
    const change = { shear: shear.get(), thickness: thickness.get() };
    const from = donor.isSet() ? donor.get() : null;
    return source && { source, change, wrong, from, rival: view.rival };
  }

  return useFollow(request, async ({ source, change, wrong, from, rival }) => {
    if (!kept.current || !same(kept.current.source, source))
      kept.current = { source, trace: await backend.trace({ source, guesses: true }) };
    const own = kept.current.trace;
    const donated = from ?? (wrong.length ? unlike(lab, own) : TURNED);
    const pixels = sampleOf(lab, donated);
    const wrongParts = wrong.map((voter) => ({ voter, source: pixels ? { pixels } : null }));
    const [sound, misled] = await Promise.all([
      change.shear || change.thickness ? backend.trace({ source, change }) : own,
      wrong.length > 0 && backend.trace({ source, change, wrongParts }),
    ]);
    const trace = misled || sound;
    const { voters, outputs } = cast(own, trace, rival);
    const decoded = await decode(lab, lab.model.name, trace, voters, outputs);
    return { trace, sound, voters, outputs, donor: pixels ? donated : TURNED, decoded };
  });
}

/**
 * For comparing networks. The parts are those with the most ink, and so the same in all of them.
 * @param {Lab} lab @param {import("../../state/view.js").Source} source @param {string} model
 * @returns {Promise<Guesses>}
 */
export async function guessesOf(lab, source, model) {
  const trace = await lab.backend.trace({ source, model });
  /** @param {number} i */
  function ink(i) {
    const part = partOf(trace, i);
    return overImage(lab, (x, y) => part(x, y) ?? 0);
  }
  const voters = shownOf(highestFirst(trace.voters, ink));
  const outputs = [trace.winner, rivalOf(trace, trace.winner)];
  const decoded = await decode(lab, model, trace, voters, outputs);
  return { trace, sound: trace, voters, outputs, donor: TURNED, decoded };
}

/** Most often the trace has brought these pictures along.
 * @param {Lab} lab @param {string} model @param {Trace} trace @param {number[]} voters
 * @param {number[]} outputs */
async function decode({ backend }, model, trace, voters, outputs) {
  const { guesses } = trace;
  if (guesses && same([guesses.voters, guesses.outputs], [voters, outputs])) return guesses.images;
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
