// @ts-check
// One measure of training runs, step by step. The Train page and the Model page both draw with it.

import { h, useLab } from "../ui/h.js";
import { cursor, line } from "../ui/marks.js";
import { Plot } from "../ui/plot.js";

/**
 * @typedef {object} Curve
 * @property {number[]} steps
 * @property {number[]} values
 * @property {string} [label]  For a legend.
 * @property {boolean} [isMinor]  Drawn in grey, as something to compare with.
 *
 * @typedef {object} CurveProps
 * @property {string} name  Its words are `figures.NAME.title` and perhaps `figures.NAME.hint`.
 * @property {Record<string, string | number>} [values]  For those words.
 * @property {Curve[]} curves  Later ones lie on top. With none, the plot is blank.
 * @property {(value: number) => string} format  For the tooltips.
 * @property {boolean} [isShare]  The ticks are percentages.
 * @property {string} [axis]  The vertical axis's title, under `figures.axes`.
 * @property {number} [top]  The vertical axis reaches at least this far.
 * @property {number} [end]  The run's last step, if the curves have not come so far.
 * @property {number} [at]  A step to mark with a dotted line.
 * @property {string} testid
 */

/** @param {CurveProps} props */
export function TrainingCurve({ name, values, curves, format, at, testid, ...axes }) {
  const lab = useLab();
  /** @param {Curve} curve */
  const colourOf = ({ isMinor }) => (isMinor ? lab.colours.muted : lab.colours.accent);
  const highest = Math.max(
    1e-3,
    ...curves.flatMap((curve) => curve.values).filter(Number.isFinite),
  );
  const top = highest <= (axes.top ?? 0) ? (axes.top ?? 0) : 1.05 * highest;
  const end = axes.end ?? Math.max(1, ...curves.flatMap(({ steps }) => steps));
  const legend = curves.flatMap((curve) =>
    curve.label ? [/** @type {[string, string]} */ ([colourOf(curve), curve.label])] : [],
  );

  /** @param {import("../ui/plot.js").Frame} frame @param {Curve} curve */
  function drawn(frame, curve) {
    const { steps: xs, values: ys, isMinor } = curve;
    const hover = (/** @type {number} */ n) =>
      lab.t("figures.hover.at_step", { step: xs[n], value: format(ys[n]) });
    return line(lab, frame, { xs, ys, hover, colour: colourOf(curve) }, { dots: !isMinor });
  }
  /** @type {import("../ui/plot.js").Figure} */
  const figure = {
    ...{ name, values, legend: legend.length ? legend : undefined },
    x: { range: [0, end], title: "step" },
    y: { range: [0, top], title: axes.axis, unit: axes.isShare ? "%" : undefined },
    draw: (frame) => [
      at !== undefined && cursor(lab, frame, at),
      curves.map((curve) => drawn(frame, curve)),
    ],
  };
  return h(Plot, { figure: curves.length ? figure : null, testid });
}
