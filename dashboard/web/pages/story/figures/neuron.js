// @ts-check
// Squash, and the capsule beside an ordinary neuron.

import { fixed } from "../../../maths/format.js";
import { range } from "../../../maths/numbers.js";
import { BIAS, neurons, squash, WEIGHTS } from "../../../maths/toys/neuron.js";
import { norm, plus, scaled } from "../../../maths/vectors.js";
import { knob } from "../../../state/knobs.js";
import { h, note, useLab } from "../../../ui/h.js";
import { arrowPath, line } from "../../../ui/marks.js";
import { Plot } from "../../../ui/plot.js";
import { caption, Handle, path, pathOf, placed, Stage } from "../../../views/plane/stage.js";
import { beside, formula } from "./layout.js";

/** @typedef {import("../../../state/lab.js").Lab} Lab */

const ORIGIN = [0, 0];

/** @typedef {{isClose?: boolean}} Props  A close view has less room for the sum, and larger arrows. */

/** The sum is what the user drags. @param {Lab} lab */
function neuronsOf(lab, isClose = false) {
  const [name, most] = isClose ? ["squash", 2] : ["neuron", 4];
  const knobs = [
    knob(lab, `${name}.x`, 1.6, -most, most, 0.1),
    knob(lab, `${name}.y`, 1.2, -most, most, 0.1),
  ];
  return { knobs, ...neurons(knobs[0].get(), knobs[1].get()) };
}

/** @param {Props} props */
function SumStage({ isClose }) {
  const lab = useLab();
  const { knobs, weightedVotes, s, v } = neuronsOf(lab, isClose);
  const reach = 1.1 * knobs[0].max;
  const corners = [ORIGIN];
  for (const [n, vote] of weightedVotes.entries()) corners.push(plus(corners[n], vote));
  const [label, aside] = [
    lab.t("neuron.stage"),
    scaled([-s[1], s[0]], (0.13 * reach) / norm(s) || 0),
  ];
  return h(
    Stage,
    { label, reach, grid: 1 },
    h("circle", { class: "gaussian", r: 1 }),
    path("guide", pathOf([corners])),
    h(
      Handle,
      { knobs, label, transform: placed(s) },
      h("circle", { class: "grip", r: reach / 15 }),
    ),
    h(
      "g",
      { class: "passive" },
      [
        path("wire", arrowPath(ORIGIN, s, reach / 15)),
        path("strong", arrowPath(ORIGIN, v, reach / 15)),
      ],
      caption(reach, plus(s, aside, -1.2), lab.text.spans("neuron.sum")),
      caption(reach, plus(scaled(v, 0.6), aside, -1), lab.text.spans("neuron.output"), "whole"),
    ),
  );
}

/** @param {Props} props */
export function Squash({ isClose }) {
  const lab = useLab();
  const { s, v } = neuronsOf(lab, isClose);
  const squared = `${fixed(norm(s))}²`;
  const fraction = h("span", { class: "fraction" }, h("span", {}, squared), `1 + ${squared}`);
  const length = h("b", { testid: "squashed" }, fixed(norm(v), 3));
  const xs = range(61).map((n) => n / 10);
  const [ys, colour] = [xs.map((x) => squash([x])[0]), lab.colours.accent];
  const hover = (/** @type {number} */ n) => `${fixed(xs[n])} → ${fixed(ys[n], 3)}`;
  /** @type {import("../../../ui/plot.js").Figure} */
  const figure = {
    name: "squash",
    x: { range: [0, 6], title: "sum_length" },
    y: { range: [0, 1], title: "length" },
    draw: (frame) => [
      line(lab, frame, { xs, ys, colour, hover }, { dots: false }),
      h("circle", { cx: frame.x(norm(s)), cy: frame.y(norm(v)), r: 7, fill: colour }),
    ],
  };
  return beside(
    h(SumStage, { isClose }),
    h(Plot, { figure, testid: "squash-curve" }),
    formula(lab.rich("neuron.formula", { fraction, length })),
  );
}

export function TwoNeurons() {
  const lab = useLab();
  const { t, rich } = lab;
  const both = neuronsOf(lab);
  const numbers = (/** @type {number[]} */ values) => values.map((each) => fixed(each)).join(", ");
  const vectors = (/** @type {number[][]} */ values) =>
    values.map((each) => `(${numbers(each)})`).join(" ");
  const stages = {
    input: [numbers(both.x), vectors(both.u)],
    transform: ["", vectors(both.uHat)],
    weight: [numbers(both.weightedX), vectors(both.weightedVotes)],
    sum: [fixed(both.a), vectors([both.s])],
    activate: [fixed(both.h), vectors([both.v])],
  };
  const [constants, kinds] = [
    { weights: numbers(WEIGHTS), bias: fixed(BIAS) },
    ["scalar", "vector"],
  ];
  const rows = Object.entries(stages).map(([stage, values]) => {
    const cells = kinds.map((kind, n) =>
      h("td", {}, rich(`neuron.${kind}.${stage}`, constants), note(values[n])),
    );
    return h("tr", { testid: `neurons-${stage}` }, h("th", {}, t(`neuron.steps.${stage}`)), cells);
  });
  const head = h(
    "tr",
    {},
    h("td"),
    kinds.map((kind) => h("th", {}, t(`neuron.${kind}.title`))),
  );
  return beside(
    h(SumStage, {}),
    h("table", { class: "plain" }, h("tbody", {}, head, rows)),
    note(rich("neuron.hint")),
  );
}
