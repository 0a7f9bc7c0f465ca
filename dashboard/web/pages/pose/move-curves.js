// @ts-check
// One move of the input from end to end: the capsule's length, and how each of its numbers follows.

import { fixed, signed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { highestFirst, norm, plus } from "../../maths/vectors.js";
import { CHANGE_RANGES } from "../../state/view.js";
import { scaleFor } from "../../ui/colours.js";
import { h, halves, useFollow, useLab } from "../../ui/h.js";
import { Heatmap } from "../../ui/heatmap.js";
import { line } from "../../ui/marks.js";
import { showTooltip } from "../../ui/overlays.js";
import { classTicks, Plot } from "../../ui/plot.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {{axis: string, output: number, xs: number[], v: Float32Array[][], moves: number[][]}} Curve
 */

const POINTS = 17;
const SETTLE = 100; // milliseconds

/** @param {{source: import("../../state/view.js").Source | null, output?: number}} props */
export function MoveCurves({ source, output }) {
  const lab = useLab();
  const { view } = lab;
  // The request holds the charts' own control at 0, so that dragging it asks for nothing.
  const request = () =>
    source && output !== undefined
      ? { source, output, axis: view.axis, others: { ...view.change, [view.axis]: 0 } }
      : null;
  const curve = useFollow(
    request,
    async ({ source, output, axis, others }) => {
      const [low, high] = CHANGE_RANGES[axis];
      const xs = range(POINTS).map((n) => low + ((high - low) * n) / (POINTS - 1));
      const changes = [{}, ...xs.map((x) => ({ ...others, [axis]: x }))];
      const [still, ...v] = (await lab.backend.transform({ source, changes })).v;
      return { axis, output, xs, v, moves: v.map((each) => plus(each[output], still[output], -1)) };
    },
    SETTLE,
  );

  /** @type {import("../../ui/heatmap.js").Pointing["point"]} */
  function point(cell, event) {
    if (!cell || !curve) return showTooltip(lab, null);
    const { column: n, row: d } = cell;
    const values = { at: fixed(curve.xs[n]), d, value: signed(curve.moves[n][d], 4) };
    showTooltip(lab, lab.t("figures.hover.moved_pose", values), event);
  }
  return halves(
    h(Plot, { figure: curve && lengths(lab, curve), testid: "moved-lengths" }),
    h(Heatmap, { grid: curve && numbers(curve), point, testid: "moved-pose" }),
  );
}

/** The capsule against the one that would take its place in the answer.
 * @param {Lab} lab @param {Curve} curve @returns {import("../../ui/plot.js").Figure} */
function lengths(lab, { axis, output, xs, v }) {
  const { model, colours, t, rich } = lab;
  const { names, digits } = model;
  const others = range(names.length).filter((j) => j !== output);
  const rivals = v.map((each) => highestFirst(others, (j) => norm(each[j]))[digits - 1]);
  /** @param {string} colour @param {number[]} classes  One for each point. */
  function series(colour, classes) {
    const ys = classes.map((j, n) => norm(v[n][j]));
    /** @param {number} n */
    const hover = (n) =>
      rich("figures.hover.length_at", {
        at: fixed(xs[n]),
        j: names[classes[n]],
        value: fixed(ys[n], 4),
      });
    return { xs, ys, colour, hover };
  }
  const both = [series(colours.accent, Array(POINTS).fill(output)), series(colours.muted, rivals)];
  return {
    name: "moved_lengths",
    x: { title: axis, range: [xs[0], xs[POINTS - 1]] },
    y: { title: "length", range: [0, 1] },
    legend: [
      [colours.accent, t("figures.capsule", { j: names[output] })],
      [colours.muted, t(digits > 1 ? "pose.moved.second_other" : "figures.longest_other")],
    ],
    draw: (frame) => both.map((each) => line(lab, frame, each, { dots: false })),
  };
}

/** @param {Curve} curve @returns {import("../../ui/heatmap.js").Grid} */
function numbers({ axis, xs, moves }) {
  const [digits, dimensions] = [Number.isInteger(xs[4]) ? 0 : 2, moves[0].map((_, d) => `${d}`)];
  return {
    name: "moved_pose",
    columns: {
      count: POINTS,
      title: axis,
      ticks: [0, 4, 8, 12, 16].map((n) => [n, fixed(xs[n], digits)]),
    },
    rows: { count: dimensions.length, title: "dimension", ticks: classTicks(dimensions) },
    value: (n, d) => moves[n][d],
    scale: scaleFor(moves),
  };
}
