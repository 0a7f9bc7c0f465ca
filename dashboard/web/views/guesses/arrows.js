// @ts-check
// The same guesses as vectors: every voter's arrow, those on the board first.

import { chosenIteration } from "../../state/digit.js";
import { h, useLab } from "../../ui/h.js";
import { VotePlots } from "../votes/vote-plots.js";

/** @param {{guesses: import("./guesses.js").Guesses | null, testid?: string}} props */
export function GuessArrows({ guesses, testid = "arrows" }) {
  const lab = useLab();
  if (!guesses) return h(VotePlots, { votes: null, testid });
  const { trace, voters: shown, outputs } = guesses;
  const k = chosenIteration(lab, trace);
  /** @type {import("../votes/vote-plots.js").Votes} */
  const votes = {
    ...{ trace, outputs, step: { c: k, s: k, v: k }, arrowsName: "guess_arrows" },
    voters: [...new Set([...shown, ...trace.voters])],
    accent: (i) => trace.changes.misled.includes(i) && lab.colours.positive,
    isMinor: (i) => !shown.includes(i),
  };
  return h(VotePlots, { votes, testid });
}
