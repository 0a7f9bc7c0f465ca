// @ts-check
// Routing at its smallest: five votes in a plane, to drag, and what a rule makes of them.

import { ellipseOf } from "../../maths/gaussians.js";
import { POINTS } from "../../maths/toys/votes.js";
import { norm, plus, scaled, sum } from "../../maths/vectors.js";
import { knob } from "../../state/knobs.js";
import { h, useLab } from "../../ui/h.js";
import { arrowPath } from "../../ui/marks.js";
import { caption, Handle, path, pathOf, placed, Stage } from "./stage.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 */

export const LETTERS = [..."ABCDE"];
export const ITERATIONS = 4;
const [REACH, RADIUS, ORIGIN] = [2.4, 0.24, [0, 0]];
// biome-ignore format: a matrix
const AXES = [[1, 0], [0, 1]];

/** All planes show the same votes. @param {Lab} lab */
export const pointKnobs = (lab) =>
  POINTS.map((point, i) =>
    point.map((start, d) => knob(lab, `plane.${i}.${"xy"[d]}`, start, -2, 2, 0.1)),
  );

/** @param {Lab} lab */
export const pointsOf = (lab) => pointKnobs(lab).map((pair) => pair.map((each) => each.get()));

/**
 * `k` is the iteration whose couplings are drawn, and `summed` that of the mean, or −1 before the
 * first sum. Test ids begin with `name`.
 * @param {{trace: Trace | null, k: number, summed?: number, name?: string, label: string}} props
 */
export function VotePlane({ trace, k, summed = k, name = "plane", label }) {
  const lab = useLab();
  const points = pointsOf(lab);
  const couplings = points.map((_, i) => trace?.c[k][i][0] ?? 0);
  const arrows = points.map((point, i) => {
    const tip = scaled(point, Math.max(1 - RADIUS / norm(point), 0));
    return path("pull", arrowPath(ORIGIN, tip, 0.16), { style: `--c:${couplings[i]}` });
  });
  const handles = pointKnobs(lab).map((knobs, i) => {
    const title = lab.t("plane.vote", { name: LETTERS[i] });
    return h(
      Handle,
      { knobs, label: title, transform: placed(points[i]), testid: `${name}.${i}.x` },
      h("circle", { class: "ring", r: RADIUS }),
      h("circle", { class: "share", r: RADIUS * Math.sqrt(couplings[i]) }), // its area is c
      caption(REACH, ORIGIN, LETTERS[i]),
    );
  });
  const [beneath, above] = trace && summed >= 0 ? resultOf(lab, trace, summed, name) : [];
  return h(Stage, { label, reach: REACH, grid: 1 }, h("g", {}, beneath), arrows, handles, above);
}

/** What the rule judges a vote by, and the weighted mean.
 * @param {Lab} lab @param {Trace} trace @param {number} k @param {string} name */
function resultOf({ t }, { weights, s, variance, rule }, k, name) {
  const total = sum(weights[k].map(([weight]) => weight));
  const mean = scaled(s[k][0], total && 1 / total);
  const sideways = scaled([-mean[1], mean[0]], 1 / norm(mean) || 0);
  function gaussian() {
    const { radii, angle } = ellipseOf(AXES, mean, variance?.[k][0] ?? []);
    const size = { rx: 2 * radii[0], ry: 2 * radii[1], testid: `${name}-gaussian` };
    const transform = placed([...mean, (180 * angle) / Math.PI]);
    return h("ellipse", { class: "gaussian", ...size, transform });
  }
  // A dot product is positive on the mean's side of this line.
  const side = (/** @type {string} */ key, /** @type {number} */ along) =>
    caption(REACH, plus(scaled(sideways, 1.8), mean, along / norm(mean) || 0), t(key), "side");
  const border = rule.addsAgreement && [
    path("guide", pathOf([[scaled(sideways, 9), scaled(sideways, -9)]])),
    [side("plane.gain", 0.45), side("plane.lose", -0.45)],
  ];
  const beside = mean.map((at, d) => 0.4 * at + 0.6 * sideways[d]);
  const arrow = path("strong", arrowPath(ORIGIN, mean, 0.2), { testid: `${name}-mean` });
  return [
    variance ? gaussian() : border,
    h("g", { class: "passive" }, arrow, caption(REACH, beside, t("plane.mean"), "whole")),
  ];
}
