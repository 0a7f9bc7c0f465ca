// @ts-check
// A rule that fits Gaussians has its votes drawn among them. Any other adds them up, as arrows.

import { arrowAxes, voteArrows } from "./arrows.js";
import { gaussianAxes, voteGaussians } from "./gaussians.js";

/**
 * A plot for each output, the first in the accent colour, and all on one scale.
 * @param {import("../../state/lab.js").Lab} lab
 * @param {Omit<import("./arrows.js").Arrows, "j" | "colour" | "pick">
 *   & {outputs: number[], arrowsName: string, caption: string,
 *   pick?: (i: number, j: number) => void}} votes
 * @returns {import("../../ui/plot.js").Plot[]}
 */
export function voteFigures(lab, { outputs, arrowsName, caption, pick, ...votes }) {
  const { trace, voters, step } = votes;
  const axes = trace.variance
    ? gaussianAxes(trace, voters, outputs)
    : arrowAxes(trace, voters, outputs, step.c < 0);
  return outputs.map((j, n) => ({
    name: trace.variance ? "gaussian" : arrowsName,
    values: { digit: trace.names[j], n: voters.length },
    caption,
    ...axes,
    draw: (frame) =>
      (trace.variance ? voteGaussians : voteArrows)(lab, frame, {
        ...votes,
        j,
        colour: n ? lab.colours.muted : lab.colours.accent,
        pick: pick && ((i) => pick(i, j)),
      }),
  }));
}
