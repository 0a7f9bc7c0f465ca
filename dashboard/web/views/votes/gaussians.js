// @ts-check
// One output's votes as dots, with the Gaussian that the rule has fitted to them.

import { fixed } from "../../maths/format.js";
import { ellipseOf, inPlane, planeOf } from "../../maths/gaussians.js";
import { norm } from "../../maths/vectors.js";
import { h } from "../../ui/h.js";
import { series } from "../../ui/marks.js";
import { extent } from "../../ui/plot.js";

/** @typedef {import("../../maths/trace.js").Trace} Trace */

/** Axes that hold these outputs' votes and Gaussians at every iteration, on one scale.
 * @param {Trace} trace @param {number[]} voters @param {number[]} outputs */
export function gaussianAxes(trace, voters, outputs) {
  const points = outputs.flatMap((j) => {
    const plane = planeOf(trace, j);
    const rims = (trace.variance ?? []).flatMap((variances, k) => {
      const { centre, radii } = ellipseOf(plane, trace.s[k][j], variances[j]);
      return [-2, 2].map((sigmas) => centre.map((value) => value + sigmas * radii[0]));
    });
    return [...voters.map((i) => inPlane(plane, trace.uHat[i][j])), ...rims];
  });
  // In whole halves, or the axes would jitter under the pen.
  const [x, y] = [0, 1].map((axis) => {
    const [low, high] = extent(points.map((point) => point[axis]));
    return [Math.floor(2 * low) / 2, Math.ceil(2 * high) / 2];
  });
  return { x: { range: x, title: "along_mean" }, y: { range: y }, square: true };
}

/** @param {import("../../state/lab.js").Lab} lab @param {import("../../ui/plot.js").Frame} frame
 * @param {import("./arrows.js").Arrows} votes */
export function voteGaussians(lab, { x, y, box }, votes) {
  const { trace, step, voters, j, colour, accent, pick } = votes;
  const { colours, text } = lab;
  const plane = planeOf(trace, j);
  const points = voters.map((i) => inPlane(plane, trace.uHat[i][j]));
  const share = (/** @type {number} */ i) => trace.c[step.c]?.[i][j] ?? 1 / trace.names.length;

  /** @param {number} n */
  function hover(n) {
    const i = voters[n];
    const values = { i, length: fixed(norm(trace.uHat[i][j]), 3) };
    if (step.c < 0) return text.rich("figures.hover.cast_vote", values);
    const [b, c] = [trace.b, trace.c].map((each) => fixed(each[step.c][i][j], 4));
    return text.rich("figures.hover.vote", { ...values, b, c });
  }
  const dots = points.map(([across, up], n) =>
    h("circle", {
      cx: x(across),
      cy: y(up),
      r: 1.5 + 6 * Math.sqrt(share(voters[n])),
      fill: accent?.(voters[n]) || colour,
      "fill-opacity": 0.7,
    }),
  );
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const choose = pick && ((/** @type {number} */ n) => pick(voters[n]));

  function gaussian() {
    if (!trace.variance || step.s < 0) return [];
    const { centre, radii, angle } = ellipseOf(
      plane,
      trace.s[step.s][j],
      trace.variance[step.s][j],
    );
    const [cx, cy, pixels] = [x(centre[0]), y(centre[1]), x(1) - x(0)];
    const rings = [1, 2].map((sigmas) =>
      h("ellipse", {
        ...{ cx, cy, rx: sigmas * radii[0] * pixels, ry: sigmas * radii[1] * pixels },
        transform: `rotate(${(-180 * angle) / Math.PI} ${cx} ${cy})`,
        ...{ fill: colour, "fill-opacity": 0.1, stroke: colour, "data-sigmas": sigmas },
      }),
    );
    return [...rings, h("path", { d: `M${cx - 5} ${cy}h10m-5 -5v10`, stroke: colours.text })];
  }
  const place = { x: box.left + box.width - 4, y: box.top + 14, "text-anchor": "end" };
  const length = step.v >= 0 && fixed(trace.lengths[step.v][j]);
  return [
    ...gaussian(),
    series(lab, { xs, ys, hover, pick: choose }, dots, { "data-voters": voters.join(" ") }),
    length &&
      h(
        "text",
        { ...place, fill: colours.text, "font-size": 12.5 },
        text.spans("figures.arrows.activation", { length }),
      ),
  ];
}
