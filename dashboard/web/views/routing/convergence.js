// @ts-check
// Where routing is heading: quantities over its iterations.

import { range } from "../../maths/numbers.js";
import { h, svg } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { entropy, SHOWN_VOTERS } from "../../maths/trace.js";
import { mean } from "../../maths/vectors.js";
import { cursor, line } from "../../ui/marks.js";
import { plot } from "../../ui/plot.js";
import { captionOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 */

/** @param {Trace} trace @returns {import("../../ui/plot.js").Axis} */
export const iterationAxis = ({ iterations }) => ({
  title: "iteration",
  range: [0.8, iterations + 0.3],
  ticks: range(iterations).flatMap((k) =>
    k % Math.ceil(iterations / 10) ? [] : [[k + 1, `${k + 1}`]],
  ),
});

/** One value for each iteration, as a series.
 * @param {Lab} lab @param {number[]} ys @param {string} colour @param {string} name */
export const overIterations = (lab, ys, colour, name) => ({
  xs: ys.map((_, k) => k + 1),
  ys,
  colour,
  hover: (/** @type {number} */ k) =>
    lab.text.rich("figures.hover.over_iterations", { name, k: k + 1, value: fixed(ys[k], 4) }),
});

/** @type {import("./subject.js").Tab} */
export function convergenceTab(lab, subject, isOpen) {
  const { t, rich } = lab.text;
  const { colours } = lab;
  const [lengths, undecided] = [plot(lab, "convergence-lengths"), plot(lab, "convergence-entropy")];

  subject.watch((now) => {
    if (!now) return void [lengths.show(null), undecided.show(null)];
    const { trace, step, i, j } = now;
    const common = { x: iterationAxis(trace), caption: captionOf(lab, now) };
    const here = (/** @type {import("../../ui/plot.js").Frame} */ frame) =>
      step.position > 0 && cursor(lab, frame, step.iteration + 1);
    const labelled = trace.ranked().filter((each, rank) => rank < 2 || each === j);
    const colourOf = (/** @type {number} */ each) => (each === j ? colours.accent : colours.muted);
    lengths.show({
      ...common,
      name: "lengths",
      y: { title: "length", range: [0, 1] },
      draw(frame) {
        const lines = trace.names.map((name, each) => {
          const series = overIterations(
            lab,
            trace.lengths.map((row) => row[each]),
            colourOf(each),
            name,
          );
          return line(
            lab,
            frame,
            { ...series, pick: () => subject.pick(null, each) },
            { opacity: labelled.includes(each) ? 1 : 0.35 },
          );
        });
        let y = 0;
        const labels = labelled.map((each) => {
          y = Math.max(frame.y(trace.lengths[trace.last][each]) + 4, y + 12); // below the label before it
          return svg(
            "text",
            { x: frame.x(trace.iterations) + 7, y, fill: colourOf(each) },
            trace.names[each],
          );
        });
        return [here(frame), ...lines, ...labels];
      },
    });

    const strongest = trace.strongest.slice(0, SHOWN_VOTERS);
    /** @type {[number[], string, string][]} */
    const groups = [
      [trace.voters, colours.muted, t("figures.all_voters", { n: trace.voters.length })],
      [strongest, colours.text, t("figures.strongest", { n: strongest.length })],
      [[i], colours.accent, t("figures.one_voter", { i })],
    ];
    const even = Math.log2(trace.names.length);
    undecided.show({
      ...common,
      name: "entropy",
      values: { even: fixed(even) },
      y: { title: "entropy", range: [0, 1.04 * even] },
      legend: groups.map(([, colour, name]) => [colour, name]),
      draw: (frame) => [
        here(frame),
        ...groups.map(([voters, colour, name]) => {
          const bits = trace.c.map((rows) => mean(voters.map((each) => entropy(rows[each]))));
          return line(lab, frame, overIterations(lab, bits, colour, name));
        }),
      ],
    });
  }, isOpen);
  const sentence = h(
    "p",
    { class: "sentence", testid: "convergence-sentence" },
    rich("routing.convergence"),
  );
  return h(
    "div",
    { class: "stack" },
    sentence,
    h("div", { class: "halves tall" }, lengths.element, undecided.element),
  );
}
