// @ts-check
// A capsule's numbers as bars, each with a dash for comparison.

import { fixed, signed } from "../../maths/format.js";
import { clamp, range } from "../../maths/numbers.js";
import { h, useLab } from "../../ui/h.js";
import { rectangle, series } from "../../ui/marks.js";
import { classTicks, Plot } from "../../ui/plot.js";

/** @typedef {import("../../maths/vectors.js").Vector} Vector */

const REACH = 0.7; // a longer bar is cut off; its number is in its tooltip
/** @type {[number, string][]} */
const TICKS = [-0.5, 0, 0.5].map((value) => [value, fixed(value, 1)]);

/** @param {{name: "morph" | "moved", bars?: Vector | null, dashes?: Vector}} props */
export function VectorBars({ name, bars, dashes = [] }) {
  const lab = useLab();
  const { accent, text } = lab.colours;
  const [xs, ys] = [range(lab.model.dimensions), Array.from(bars ?? [])];

  /** @param {import("../../ui/plot.js").Frame} frame */
  function draw({ x, y }) {
    const level = (/** @type {number} */ value) => y(clamp(value, -REACH, REACH));
    const marks = xs.map((d) =>
      rectangle([x(d - 0.3), y(0)], [x(d + 0.3), level(ys[d])], { fill: accent }),
    );
    const path = xs.map((d) => `M${x(d - 0.42)} ${level(dashes[d])}H${x(d + 0.42)}`).join("");
    return [
      series(lab, { xs, ys, hover: (d) => signed(ys[d], 4) }, marks),
      h("path", { d: path, stroke: text, "stroke-width": 2, "pointer-events": "none" }),
    ];
  }
  const figure = bars && {
    name: `${name}_vector`,
    x: { range: [-0.5, xs.length - 0.5], title: "dimension", ticks: classTicks(xs.map(String)) },
    y: { range: [-REACH, REACH], ticks: TICKS },
    draw,
  };
  return h(Plot, { figure, class: "vector", testid: `${name}-vector` });
}
