// @ts-check
// Where routing is heading: quantities over its iterations.

import { fixed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { entropy, SHOWN_VOTERS } from "../../maths/trace.js";
import { mean } from "../../maths/vectors.js";
import { h, sentence, stack, useLab, useLast } from "../../ui/h.js";
import { cursor, line } from "../../ui/marks.js";
import { extent, Plot } from "../../ui/plot.js";
import { pickPair, sceneOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Scene} Scene
 * @typedef {import("../../ui/plot.js").Figure} Figure
 */

/** @param {Scene["trace"]} trace @returns {import("../../ui/plot.js").Axis} */
export const iterationAxis = ({ iterations }) => ({
  title: "iteration",
  range: [0.8, iterations + 0.3],
  ticks: range(iterations).flatMap((k) =>
    k % Math.ceil(iterations / 10) ? [] : [[k + 1, `${k + 1}`]],
  ),
});

/** From 0 to 1, unless someone else's numbers go further. @param {number[]} values */
export const unitRange = (values) => extent([1, ...values], 0);

/** One value for each iteration, as a series.
 * @param {Lab} lab @param {number[]} ys @param {string} colour @param {string} name */
export const overIterations = (lab, ys, colour, name) => ({
  xs: ys.map((_, k) => k + 1),
  ys,
  colour,
  hover: (/** @type {number} */ k) =>
    lab.rich("figures.hover.over_iterations", { name, k: k + 1, value: fixed(ys[k], 4) }),
});

/** Where the debugger stands.
 * @param {Lab} lab @param {import("../../ui/plot.js").Frame} frame @param {Scene} scene */
export const stepCursor = (lab, frame, { step }) =>
  step.position > 0 && cursor(lab, frame, step.iteration + 1);

/** @param {import("./subject.js").Props} props */
export function Convergence({ trace }) {
  const lab = useLab();
  const scene = sceneOf(lab, trace);
  const key = useLast(trace)?.rule.loops === false ? "no_loop" : "convergence";
  return stack(
    sentence(lab.rich(`routing.${key}`), "convergence-sentence"),
    h(
      "div",
      { class: "halves tall" },
      h(Plot, { figure: scene && lengthsFigure(lab, scene), testid: "convergence-lengths" }),
      h(Plot, { figure: scene && entropyFigure(lab, scene), testid: "convergence-entropy" }),
    ),
  );
}

/** @param {Lab} lab @param {Scene} scene @returns {Figure} */
function lengthsFigure(lab, scene) {
  const { trace, j } = scene;
  const named = trace.ranked().filter((each, rank) => rank < 2 || each === j);
  const colourOf = (/** @type {number} */ each) => lab.colours[each === j ? "accent" : "muted"];
  return {
    name: "lengths",
    x: iterationAxis(trace),
    y: { title: "length", range: unitRange(trace.lengths.flat()) },
    draw(frame) {
      const lines = trace.names.map((name, each) => {
        const ys = trace.lengths.map((row) => row[each]);
        const pick = () => pickPair(lab, trace, null, each);
        const series = { ...overIterations(lab, ys, colourOf(each), name), pick };
        return line(lab, frame, series, { opacity: named.includes(each) ? 1 : 0.35 });
      });
      let y = 0;
      const labels = named.map((each) => {
        y = Math.max(frame.y(trace.lengths[trace.last][each]) + 4, y + 12); // below the one before
        const place = { x: frame.x(trace.iterations) + 7, y };
        return h("text", { ...place, fill: colourOf(each) }, trace.names[each]);
      });
      return [stepCursor(lab, frame, scene), lines, labels];
    },
  };
}

/** @param {Lab} lab @param {Scene} scene @returns {Figure} */
function entropyFigure(lab, scene) {
  const [{ colours, t }, { trace, i }] = [lab, scene];
  const strongest = trace.strongest.slice(0, SHOWN_VOTERS);
  const groups = [
    { voters: trace.voters, colour: colours.muted, name: "all_voters" },
    { voters: strongest, colour: colours.text, name: "strongest" },
    { voters: [i], colour: colours.accent, name: "one_voter" },
  ]
    .filter(({ voters, name }) => name !== "strongest" || voters.length < trace.inputs)
    .map(({ voters, colour, name }) => ({
      colour,
      label: t(`figures.${name}`, { n: voters.length, i: trace.voterName(i) }),
      bits: trace.c.map((rows) => mean(voters.map((each) => entropy(rows[each])))),
    }));
  const even = Math.log2(trace.names.length);
  return {
    name: "entropy",
    values: { even: fixed(even) },
    x: iterationAxis(trace),
    y: { title: "entropy", range: extent([even, ...groups.flatMap(({ bits }) => bits)]) },
    legend: groups.map(({ colour, label }) => [colour, label]),
    draw: (frame) => [
      stepCursor(lab, frame, scene),
      groups.map(({ bits, colour, label }) =>
        line(lab, frame, overIterations(lab, bits, colour, label)),
      ),
    ],
  };
}
