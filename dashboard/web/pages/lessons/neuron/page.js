// @ts-check

import { range } from "../../../maths/numbers.js";
import { attr, fill, h, svg } from "../../../ui/h.js";
import { fixed } from "../../../maths/format.js";
import { norm, plus } from "../../../maths/vectors.js";
import { knob } from "../../../state/knobs.js";
import { arrowPath, line } from "../../../ui/marks.js";
import { plot } from "../../../ui/plot.js";
import { card, formula, halves, lesson, note, stack, titled } from "../frame.js";
import { BIAS, neurons, squash, WEIGHTS } from "../maths/neuron.js";
import { draggable, pathOf, stage } from "../stage.js";

/** @typedef {import("../../../state/lab.js").Lab} Lab */

const numbers = (/** @type {number[]} */ values) => values.map((each) => fixed(each)).join(", ");
const vectors = (/** @type {number[][]} */ values) =>
  values.map((each) => `(${numbers(each)})`).join(" ");

/** @param {Lab} lab */
export default function neuron(lab) {
  const { rich, t } = lab.text;
  const knobs = [knob(lab, "neuron.x", 1.6, -4, 4, 0.1), knob(lab, "neuron.y", 1.2, -4, 4, 0.1)];
  const board = stage(t("neuron.stage"), 4.4, 1);
  const [chain, s, v] = ["guide", "wire", "strong"].map((kind) => svg("path", { class: kind }));
  const grip = draggable(lab, svg("circle", { class: "grip", r: 0.32 }), t("neuron.stage"), knobs);
  board.layer.append(svg("circle", { class: "unit", r: 1 }), chain, s, v, grip);

  const table = h("table", { class: "plain steps" });
  const [sum, curve] = [formula(), plot(lab, "squash-curve")];
  lab.store.watch(
    () => knobs.map((each) => each.get()),
    ([cx, cy]) => {
      const both = neurons(cx, cy);
      const corners = [[0, 0]];
      for (const [n, vote] of both.weightedVotes.entries()) corners.push(plus(corners[n], vote));
      attr(grip, { cx, cy });
      attr(chain, { d: pathOf([corners]) });
      attr(s, { d: arrowPath([0, 0], both.s, 0.3) });
      attr(v, { d: arrowPath([0, 0], both.v, 0.25) });
      curve.show(squashCurve(lab, norm(both.s)));
      fill(table, steps(lab, both));
      const squared = `${fixed(norm(both.s))}²`;
      const fraction = h("span", { class: "fraction" }, h("span", {}, squared), `1 + ${squared}`);
      const length = h("b", { testid: "squashed" }, fixed(norm(both.v), 3));
      fill(sum, rich("neuron.formula", { fraction, length }));
    },
  );

  const drawing = titled(rich("neuron.stage"), board.element);
  const playground = card(halves(drawing, stack(curve.element, sum, note(rich("neuron.hint")))));
  return lesson(lab, () => ({ right: "depends" }), playground, card(table));
}

/** @param {Lab} lab @param {ReturnType<typeof neurons>} both */
function steps({ text: { rich, t } }, both) {
  const rows = {
    input: [numbers(both.x), vectors(both.u)],
    transform: ["", vectors(both.uHat)],
    weight: [numbers(both.weightedX), vectors(both.weightedVotes)],
    sum: [fixed(both.a), vectors([both.s])],
    activate: [fixed(both.h), vectors([both.v])],
  };
  const constants = { weights: numbers(WEIGHTS), bias: fixed(BIAS) };
  const kinds = ["scalar", "vector"];
  const titles = kinds.map((kind) => h("th", {}, t(`neuron.${kind}.title`)));
  const body = Object.entries(rows).map(([step, values]) => {
    const cells = kinds.map((kind, n) =>
      h("td", {}, rich(`neuron.${kind}.${step}`, constants), note(values[n])),
    );
    return h("tr", {}, h("th", {}, t(`neuron.steps.${step}`)), cells);
  });
  return [h("tr", {}, h("td"), titles), ...body];
}

/** @param {Lab} lab @param {number} length @returns {import("../../../ui/plot.js").Plot} */
function squashCurve(lab, length) {
  const xs = range(61).map((n) => n / 10);
  const [ys, colour] = [xs.map((x) => squash([x])[0]), lab.colours.accent];
  const hover = (/** @type {number} */ n) => `${fixed(xs[n])} → ${fixed(ys[n], 3)}`;
  return {
    name: "squash",
    x: { range: [0, 6], title: "sum_length" },
    y: { range: [0, 1], title: "length" },
    draw: (frame) => [
      line(lab, frame, { xs, ys, colour, hover }, { dots: false }),
      svg("circle", { cx: frame.x(length), cy: frame.y(squash([length])[0]), r: 6, fill: colour }),
    ],
  };
}
