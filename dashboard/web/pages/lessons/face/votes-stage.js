// @ts-check
// Five votes in a plane, to drag, and what a routing makes of them.

import { range } from "../../../maths/numbers.js";
import { attr, svg } from "../../../ui/h.js";
import { ellipseOf } from "../../../maths/gaussians.js";
import { norm, scaled, sum } from "../../../maths/vectors.js";
import { knob } from "../../../state/knobs.js";
import { POINTS } from "../maths/votes.js";
import { draggable, pathOf, stage } from "../stage.js";

/** @typedef {import("../../../state/lab.js").Lab} Lab */

export const LETTERS = "ABCDE";
export const ITERATIONS = 4;
const AXES = [
  [1, 0],
  [0, 1],
];

/** All stages show the same points. @param {Lab} lab */
export function pointsOf(lab) {
  const knobs = POINTS.map((point, i) =>
    point.map((start, d) => knob(lab, `plane.${i}.${"xy"[d]}`, start, -2, 2, 0.1)),
  );
  return { knobs, points: () => knobs.map((pair) => pair.map((each) => each.get())) };
}

/** @param {Lab} lab @param {string} title @param {string} name  With which its test ids begin. */
export function votesStage(lab, title, name) {
  const { t } = lab.text;
  const { knobs, points } = pointsOf(lab);
  const board = stage(title, 2.4, 1);
  const [border, trail, cross] = ["guide", "trail", "strong"].map((kind) =>
    svg("path", { class: kind }),
  );
  const gaussian = svg("ellipse", { class: "gaussian", testid: `${name}-gaussian` });
  const links = POINTS.map(() => svg("path", { class: "link" }));
  const discs = POINTS.map(() => svg("circle", { class: "vote" }));
  const handles = discs.map((disc, i) => {
    const letter = svg("text", { transform: "scale(0.01 -0.01)", y: 6 }, LETTERS[i]);
    const handle = svg("g", {}, disc, svg("circle", { class: "ring", r: 0.26 }), letter);
    draggable(lab, handle, t("face.plane.vote", { name: LETTERS[i] }), knobs[i]);
    return attr(handle, { testid: `${name}.${i}.x` });
  });
  const label = svg("text", { class: "mean", y: 5 }, t("face.plane.mean"));
  const marks = svg("g", { class: "passive" }, trail, cross, label);
  board.layer.append(gaussian, border, ...links, ...handles, marks);
  lab.store.watch(points, (now) =>
    now.map((point, i) => attr(handles[i], { transform: `translate(${point})` })),
  );

  /** @param {import("../../../maths/trace.js").Trace} trace @param {number} k */
  function show(trace, k) {
    const total = (/** @type {number} */ n) => sum(trace.weights[n].map(([weight]) => weight));
    const means = range(k + 1).map((n) => scaled(trace.s[n][0], total(n) && 1 / total(n)));
    const [x, y] = means[k];
    if (trace.variance) {
      const { radii, angle } = ellipseOf(AXES, [x, y], trace.variance[k][0]);
      const transform = `translate(${x} ${y}) rotate(${(180 * angle) / Math.PI})`;
      attr(gaussian, { rx: 2 * radii[0], ry: 2 * radii[1], transform });
    } else if (trace.addsAgreement) {
      const across = scaled([-y, x], 9 / norm([x, y]) || 0);
      attr(border, { d: pathOf([[across, scaled(across, -1)]]) });
    }
    attr(trail, { d: pathOf([means]) });
    attr(cross, { d: `M${x - 0.1} ${y}h0.2M${x} ${y - 0.1}v0.2`, testid: `${name}-mean` });
    attr(label, { transform: `translate(${x - 0.16} ${y}) scale(0.01 -0.01)` });
    for (const [i, [vote]] of trace.uHat.entries()) {
      const [c] = trace.c[k][i];
      attr(discs[i], { r: 0.26 * Math.sqrt(c) }); // its area is c
      attr(links[i], { d: pathOf([[Array.from(vote), [x, y]]]), "stroke-width": 8 * c });
    }
  }
  return { element: board.element, show };
}
