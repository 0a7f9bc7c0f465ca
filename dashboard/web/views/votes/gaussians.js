// @ts-check
// One output's votes as dots, with their centre and any Gaussian that the rule has fitted to them.

import { fixed } from "../../maths/format.js";
import { ellipseOf, inPlane, planeOf } from "../../maths/gaussians.js";
import { clamp } from "../../maths/numbers.js";
import { mean } from "../../maths/vectors.js";
import { h } from "../../ui/h.js";
import { series } from "../../ui/marks.js";
import { extent } from "../../ui/plot.js";
import { aboutVote } from "./arrows.js";

/** Axes that just hold these outputs' votes. A Gaussian that is wider than they are runs off the plot.
 * @param {import("../../maths/trace.js").Trace} trace @param {number[]} voters @param {number[]} outputs */
export function gaussianAxes(trace, voters, outputs) {
  const points = outputs.flatMap((j) => {
    const plane = planeOf(trace, j);
    return voters.map((i) => inPlane(plane, trace.uHat[i][j]));
  });
  // In whole halves, or the axes would jitter under the pen.
  const [x, y] = [0, 1].map((axis) => {
    const [low, high] = extent(points.map((point) => point[axis]));
    return [Math.floor(2 * low) / 2, Math.ceil(2 * high) / 2];
  });
  return { x: { range: x, title: "along_mean" }, y: { range: y, title: "across_mean" } };
}

/** @param {import("../../state/lab.js").Lab} lab @param {import("../../ui/plot.js").Frame} frame
 * @param {import("./arrows.js").Arrows} votes */
export function voteGaussians(lab, { x, y, box }, votes) {
  const { trace, step, voters, j, colour, accent, pick } = votes;
  const { colours, text } = lab;
  const plane = planeOf(trace, j);
  const points = voters.map((i) => inPlane(plane, trace.uHat[i][j]));
  const share = (/** @type {number} */ i) => trace.c[step.c]?.[i][j] ?? 1 / trace.names.length;

  const dots = points.map(([across, up], n) =>
    h("circle", {
      cx: x(across),
      cy: y(up),
      r: 1.5 + 6 * Math.sqrt(clamp(share(voters[n]) || 0, 0, 1)),
      fill: accent?.(voters[n]) || colour,
      "fill-opacity": 0.7,
    }),
  );
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const hover = (/** @type {number} */ n) => aboutVote(lab, votes, voters[n]);
  const choose = pick && ((/** @type {number} */ n) => pick(voters[n]));

  /** They are drawn in the axes' own units, inside a frame that cuts them off.
   * @param {import("../../maths/vectors.js").Vector} variance */
  function rings(variance) {
    const { centre, radii, angle } = ellipseOf(plane, trace.s[step.s][j], variance);
    const [cx, cy] = [x(centre[0]) - box.left, y(centre[1]) - box.top];
    const units = `scale(${x(1) - x(0)} ${y(1) - y(0)})`;
    const ellipses = [1, 2].map((sigmas) =>
      h("ellipse", {
        ...{ rx: sigmas * radii[0], ry: sigmas * radii[1], "data-sigmas": sigmas },
        transform: `translate(${cx} ${cy}) ${units} rotate(${(180 * angle) / Math.PI})`,
        ...{ fill: colour, "fill-opacity": 0.1, stroke: colour },
        "vector-effect": "non-scaling-stroke",
      }),
    );
    return h("svg", { x: box.left, y: box.top, width: box.width, height: box.height }, ellipses);
  }

  /** @param {import("../../maths/vectors.js").Vector} centre */
  function cross(centre) {
    const [across, up] = inPlane(plane, centre);
    return h("path", { d: `M${x(across) - 5} ${y(up)}h10m-5 -5v10`, stroke: colours.text });
  }

  const variance = trace.variance?.[step.s]?.[j];
  const key = `figures.arrows.${trace.variance ? "activation" : "plain_v"}`;
  const facts = [
    variance && text.spans("figures.arrows.variance", { value: fixed(mean(Array.from(variance))) }),
    step.v >= 0 && text.spans(key, { length: fixed(trace.lengths[step.v][j]) }),
  ];
  const look = { x: box.left + 6, fill: colours.text, "font-size": 12.5 };
  return [
    variance && rings(variance),
    series(lab, { xs, ys, hover, pick: choose }, dots, { "data-voters": voters.join(" ") }),
    step.s >= 0 && cross(trace.s[step.s][j]),
    facts
      .filter(Boolean)
      .map((words, n) => h("text", { ...look, y: box.top + 13 + 16 * n }, words)),
  ];
}
