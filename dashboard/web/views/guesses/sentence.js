// @ts-check
// What the board shows, in words. Each claim is chosen by this digit's own numbers.

import { fixed } from "../../maths/format.js";
import { agreeing, storyOf } from "../../maths/judgement.js";
import { mean } from "../../maths/vectors.js";
import { chosenIteration } from "../../state/digit.js";
import { sentence, useLab } from "../../ui/h.js";

/** @param {{guesses: import("./guesses.js").Guesses | null}} props */
export function Sentence({ guesses }) {
  const lab = useLab();
  const k = guesses ? chosenIteration(lab, guesses.trace) : 0;
  return sentence(guesses ? describe(lab, guesses, k) : lab.t("home.empty"));
}

/** @param {import("../../state/lab.js").Lab} lab @param {import("./guesses.js").Guesses} now @param {number} k */
function describe({ rich }, { trace, sound, voters, outputs }, k) {
  const [j, rival] = outputs;
  const [leader] = trace.ranked(k);
  const values = {
    name: trace.names[j],
    rival: trace.names[rival],
    leader: trace.names[leader],
    length: fixed(trace.lengths[k][j]),
    rival_length: fixed(trace.lengths[k][rival]),
    leader_length: fixed(trace.lengths[k][leader]),
    even: fixed(1 / trace.names.length),
  };
  const isRouted = k > 0 || !trace.startsEven;
  // Counting ticks would pick the wrong winner here, so say what else counts.
  const [own, theirs] = outputs.map((each) => agreeing(trace, k, voters, each).length);
  const isSurprising = leader === j ? theirs >= own : leader === rival && own >= theirs;
  const caveat =
    isRouted && isSurprising ? [" ", rich("agreement.not_ticks_alone", { all: trace.inputs })] : [];
  const { misled } = trace.changes;
  if (!misled.length || !isRouted)
    return [rich(`agreement.stories.${storyOf(trace, k, voters, outputs)}`, values), ...caveat];

  const [before, after] = [sound, trace].map((each) => mean(misled.map((i) => each.c[k][i][j])));
  const couplings = { ...values, n: misled.length, before: fixed(before), after: fixed(after) };
  const effect = `${misled.length > 1 ? "many" : "one"}_${before - after >= 0.02 ? "fell" : "stayed"}`;
  return [
    rich(`agreement.outlier.${effect}`, couplings),
    " ",
    rich(`agreement.outlier.${leader === j ? "holds" : "gives_way"}`, values),
    ...caveat,
  ];
}
