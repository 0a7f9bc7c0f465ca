// @ts-check
// Where a rule asks whether votes point the same way, they are arrows. Where it asks whether they
// lie close together, they are dots.

import { h, useLab, useMemo } from "../../ui/h.js";
import { Plot } from "../../ui/plot.js";
import { arrowAxes, voteArrows } from "./arrows.js";
import { gaussianAxes, voteGaussians } from "./gaussians.js";

/**
 * @typedef {Omit<import("./arrows.js").Arrows, "j" | "colour" | "pick"> & {outputs: number[],
 *   arrowsName: string, pick?: (i: number, j: number) => void}} Votes
 */

/** A plot for a winner and one for its rival, on one scale.
 * @param {{votes: Votes | null, testid: string}} props */
export function VotePlots({ votes, testid }) {
  const lab = useLab();
  const asDots = Boolean(votes && votes.trace.rule.measure !== "dot");
  const axes = useMemo(() => {
    if (!votes) return null;
    const { trace, voters, outputs, step } = votes;
    return (asDots ? gaussianAxes : arrowAxes)(trace, voters, outputs, step.c < 0);
  }, [votes?.trace, `${votes?.voters} ${votes?.outputs} ${votes && votes.step.c < 0}`]);

  return ["winner", "rival"].map((side, n) => {
    const j = votes?.outputs[n] ?? 0;
    const colour =
      !n || votes?.trace.answers().slice(1).includes(j) ? lab.colours.accent : lab.colours.muted;
    const pick = votes?.pick && ((/** @type {number} */ i) => votes.pick?.(i, j));
    /** @type {import("../../ui/plot.js").Figure | null} */
    const figure = votes &&
      axes && {
        name: asDots ? (votes.trace.variance ? "gaussian" : "dots") : votes.arrowsName,
        values: { digit: votes.trace.names[j], n: votes.voters.length },
        ...axes,
        draw: (frame) =>
          (asDots ? voteGaussians : voteArrows)(lab, frame, { ...votes, j, colour, pick }),
      };
    return h(Plot, { figure, testid: `${testid}-${side}` });
  });
}
