// @ts-check
// A rule that fits Gaussians has its votes drawn among them. Any other adds them up, as arrows.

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
  const isGaussian = Boolean(votes?.trace.variance);
  const axes = useMemo(() => {
    if (!votes) return null;
    const { trace, voters, outputs, step } = votes;
    return (isGaussian ? gaussianAxes : arrowAxes)(trace, voters, outputs, step.c < 0);
  }, [votes?.trace, `${votes?.voters} ${votes?.outputs} ${votes && votes.step.c < 0}`]);

  return ["winner", "rival"].map((side, n) => {
    const [j = 0, colour] = [votes?.outputs[n], n ? lab.colours.muted : lab.colours.accent];
    const pick = votes?.pick && ((/** @type {number} */ i) => votes.pick?.(i, j));
    /** @type {import("../../ui/plot.js").Figure | null} */
    const figure = votes &&
      axes && {
        name: isGaussian ? "gaussian" : votes.arrowsName,
        values: { digit: votes.trace.names[j], n: votes.voters.length },
        ...axes,
        draw: (frame) =>
          (isGaussian ? voteGaussians : voteArrows)(lab, frame, { ...votes, j, colour, pick }),
      };
    return h(Plot, { figure, testid: `${testid}-${side}` });
  });
}
