// @ts-check
// The changed network beside the unchanged one, and beside a pinned digit.

import { fixed } from "../../maths/format.js";
import { judge } from "../../maths/judgement.js";
import { range } from "../../maths/numbers.js";
import { same } from "../../maths/same.js";
import { defaults } from "../../state/view.js";
import { h, note, stack, useFollow, useLab } from "../../ui/h.js";
import { rectangle, series } from "../../ui/marks.js";
import { Picture } from "../../ui/picture.js";
import { classTicks, Plot } from "../../ui/plot.js";
import { unitRange } from "./convergence.js";
import { WhatIfControls } from "./silencing.js";
import { outputKind, pickPair, requestOf, routingName, sceneOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {{name: "as_is" | "changed" | "pinned", label: string, trace: Trace, k: number}} Case
 */

const NOTHING = defaults().whatIf;

/** @param {import("./subject.js").Props} props */
export function WhatIf({ trace }) {
  const lab = useLab();
  const { view, can, backend, t } = lab;
  const isChanged = () => !same(view.whatIf, NOTHING);
  // A change routes someone else's votes by our code, so the side without it is routed the same way.
  // Otherwise the change would get the credit for the difference between the two routings.
  const unchanged = useFollow(() => {
    const asked = isChanged() ? requestOf(lab) : null;
    return asked && { ...asked, whatIf: NOTHING, afresh: true };
  }, backend.trace);
  const pinned = useFollow(() => {
    const { pinned: source, iterations, paper } = view;
    return source && can.draw ? { source, iterations, paper, afresh: isChanged() } : null;
  }, backend.trace);

  // Only in the middle of the loop do the cases stop early. One that has no loop is always at its end.
  const reached = sceneOf(lab, trace)?.step.v ?? -1;
  const stop = reached < 0 || reached === trace?.last ? Infinity : reached;
  const before = isChanged() ? unchanged : trace;
  const traces = { as_is: before, changed: isChanged() && trace, pinned };
  const cases = /** @type {Case[]} */ (
    Object.entries(trace ? traces : {}).flatMap(([name, each]) => {
      if (!each) return [];
      const label = t(`figures.scenes.${name === "as_is" && each.isReplaced ? "unchanged" : name}`);
      return { name, label, trace: each, k: Math.min(stop, each.last) };
    })
  );
  const by = isChanged() && before?.isReplaced && { name: routingName(lab, before) };
  const results = stack(
    by && h("p", { class: "finding", testid: "routed-by" }, t("routing.what_if.routed_by", by)),
    h(
      "div",
      { class: "outcomes" },
      cases.map((each) => outcome(lab, each)),
    ),
    h(Plot, {
      figure: cases.length ? compared(lab, cases, stop) : null,
      testid: "what-if-lengths",
    }),
  );
  return h("div", { class: "halves what-if" }, h(WhatIfControls, { trace }), results);
}

/** @param {Lab} lab @param {Case} which */
function outcome({ rich }, { name, label, trace, k }) {
  const { answer, leader, lengths } = judge(trace, k);
  const named = (answer.length ? answer : [leader]).map((j) =>
    note(rich("routing.what_if.length", { name: trace.names[j], length: fixed(lengths[j]) })),
  );
  const coupling = trace.voters.reduce((most, i) => Math.max(most, ...trace.c[k][i]), 0);
  return h(
    "div",
    { testid: `outcome-${name}` },
    trace.image && h(Picture, { image: trace.image }),
    h("h3", {}, label),
    named,
    note(rich("routing.what_if.coupling", { coupling: fixed(coupling) })),
  );
}

/** @param {Lab} lab @param {Case[]} cases @param {number} stop @returns {import("../../ui/plot.js").Figure} */
function compared(lab, cases, stop) {
  const { muted, accent, positive } = lab.colours;
  const colours = { as_is: muted, changed: accent, pinned: positive };
  const [first, width] = [cases[0].trace, 0.8 / cases.length];
  const { names } = first;
  return {
    name: stop === Infinity ? "compared_last" : "compared",
    values: { k: stop + 1 },
    x: { title: outputKind(first), range: [-0.5, names.length - 0.5], ticks: classTicks(names) },
    y: { title: "length", range: unitRange(cases.flatMap(({ trace }) => trace.lengths.flat())) },
    legend: cases.map(({ name, label }) => [colours[name], label]),
    draw: ({ x, y }) =>
      cases.map(({ name, trace, k }, n) => {
        const [ys, start, fill] = [trace.lengths[k], n * width - 0.4, colours[name]];
        const bars = ys.map((length, j) =>
          rectangle([x(j + start), y(0)], [x(j + start + width), y(length || 0)], { fill }),
        );
        const hover = (/** @type {number} */ j) =>
          lab.rich("figures.hover.length", { j: names[j], value: fixed(ys[j], 4) });
        const pick = (/** @type {number} */ j) => pickPair(lab, first, null, j);
        return series(lab, { xs: range(ys.length), ys, hover, pick }, bars);
      }),
  };
}
