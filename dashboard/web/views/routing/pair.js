// @ts-check
// One voter and one output, with all of the arithmetic that has been done so far.

import { fromHalf } from "../../backends/wire.js";
import { fixed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { placeOf } from "../../maths/trace.js";
import { sum } from "../../maths/vectors.js";
import { tint } from "../../ui/colours.js";
import { h, note, stack, useFollow, useLab, useLast } from "../../ui/h.js";
import { line } from "../../ui/marks.js";
import { extent, Plot } from "../../ui/plot.js";
import { Input } from "../input.js";
import { iterationAxis, overIterations, stepCursor, unitRange } from "./convergence.js";
import { outputKind, sceneOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Scene} Scene
 * @typedef {{untrained: boolean, rows: (Uint16Array | null)[] | null}} Weights  By voter.
 */

const MAX_TERMS = 12;

/** W is large, so it comes when it is first needed, and then stays.
 * @param {Scene["trace"] | null} trace @param {boolean} isNeeded @returns {Weights | null} */
export function useWeights(trace, isNeeded) {
  const { can, backend } = useLab();
  const hasW = isNeeded && can.weights && trace?.u;
  const wanted = useLast(hasW ? { untrained: trace.changes.untrained } : null) ?? null;
  return useFollow(
    () => wanted,
    async (asked) => ({ ...asked, rows: await backend.weights(asked) }),
  );
}

/** @param {import("./subject.js").Props & {weights?: Weights | null}} props */
export function Pair({ trace, weights }) {
  const lab = useLab();
  const { t, rich } = lab;
  const scene = sceneOf(lab, trace);
  if (!scene) return note(t("home.empty"));
  const { i, j } = scene;
  const { windows, changes, tokens, image, names } = scene.trace;
  const rows = weights?.untrained === changes.untrained ? weights.rows : null;
  const W = rows?.[i] ? matrixOf(scene, rows[i]) : null;
  const state = changes.silenced.includes(i) ? "silenced" : rows && !W ? "no_weights" : "choose";
  const title = { i: scene.trace.voterName(i), j: names[j] };
  const about = h(
    "div",
    { testid: "pair-title" },
    h("h3", {}, t(`routing.pair.title.${outputKind(trace)}`, title)),
    windows && note(t("home.voter.place", placeOf(windows, i))),
    note(t(`routing.pair.${state}`)),
  );
  return h(
    "div",
    { class: "pair" },
    stack(
      h("h3", {}, rich(`routing.pair.${W ? "vote_and_dot" : "dot"}`)),
      h("div", { class: "scrolls", tabindex: 0 }, voteTable(lab, scene, W)),
    ),
    stack(
      h(
        "div",
        { class: "who" },
        (tokens || (image && windows)) && h(Input, { trace, voter: i }),
        about,
      ),
      h("div", {}, softmaxSum(lab, scene)),
      h(Plot, { figure: historyFigure(lab, scene), testid: "pair-history" }),
    ),
  );
}

/** W_ij, row by row. @param {Scene} scene @param {Uint16Array} flat  All of voter i's. */
function matrixOf({ trace, i, j }, flat) {
  const [dimensions, columns] = [trace.uHat[i][j].length, trace.u?.[i].length ?? 0];
  return range(dimensions).map((d) =>
    range(columns).map((k) => fromHalf(flat[(j * dimensions + d) * columns + k])),
  );
}

/** W u = û on the left, and û · v on the right. @param {Lab} lab @param {Scene} scene @param {number[][] | null} W */
function voteTable({ rich, colours }, { trace, step, i, j }, W) {
  const u = W && trace.u && Array.from(trace.u[i]);
  const [vote, v] = [Array.from(trace.uHat[i][j]), trace.v[step.v]?.[j]];
  const products = v && vote.map((value, d) => value * v[d]);
  /** Numbers on one colour scale. @param {number[]} all @param {number} digits */
  function painter(all, digits, kind = "") {
    const reach = Math.max(1e-6, ...all.map(Math.abs));
    return (/** @type {number | undefined} */ value) => {
      if (value === undefined) return h("td", { class: kind }, "–");
      const look = { class: kind, style: tint(colours, value / reach), title: value };
      return h("td", look, fixed(value, digits));
    };
  }
  const [input, weight] = [painter(u ?? [], 2), painter(W?.flat() ?? [], 2)];
  const vector = painter([...vote, ...(v ?? [])], 3, "apart");
  const product = painter(products ?? [], 3, "apart");
  const heading = (/** @type {string} */ name, attributes = {}) =>
    h("th", attributes, rich(`routing.pair.${name}`));

  const rows = vote.map((value, d) => {
    const cells = [W?.[d].map(weight), vector(value), vector(v?.[d]), product(products?.[d])];
    return h("tr", { testid: `pair-row-${d}` }, h("th", {}, d), cells);
  });
  const heads = [
    u && heading("W", { colspan: u.length, class: "centred" }),
    ...["u_hat", "v", "product"].map((name) => heading(name)),
  ];
  const total = h("td", { testid: "pair-agreement" }, products ? fixed(sum(products), 3) : "–");
  const totalName = trace.rule.addsAgreement ? "agreement" : "dot_product";
  return h(
    "table",
    { class: "numbers arithmetic" },
    u && h("tr", { testid: "pair-u" }, heading("u"), u.map(input)),
    h("tr", {}, h("th", {}, "d"), heads),
    rows,
    h("tr", { class: "chosen" }, heading(totalName, { colspan: (u?.length ?? 0) + 3 }), total),
  );
}

/** @param {Lab} lab @param {Scene} scene */
function softmaxSum({ rich, t }, { trace, step, i, j }) {
  const title = h("h3", {}, rich("routing.pair.softmax", { k: Math.max(step.c, 0) + 1 }));
  /** @param {string} result @param {import("../../ui/h.js").Children} [working] */
  const equation = (result, working) => {
    const name = h("span", {}, rich("routing.pair.c"), " =");
    return h("p", { class: "equation" }, name, working, h("b", { testid: "pair-c" }, result));
  };
  if (step.c < 0) return [title, equation("–")];
  const [b, c] = [Array.from(trace.b[step.c][i]), trace.c[step.c][i][j]];
  // Large logits would overflow, so the largest is first taken from each, which leaves c as it is.
  const shift = Math.abs(Math.max(...b)) > 10 ? Math.max(...b) : 0;
  const powers = b.map((logit) => Math.exp(logit - shift));
  const terms = powers
    .slice(0, MAX_TERMS)
    .map((term, n) => h("span", { class: n === j && "chosen" }, n ? " + " : "", fixed(term)));
  const rest = powers.length > MAX_TERMS && ` + … = ${fixed(sum(powers))}`;
  const logit = fixed(b[j], 3) + (shift ? ` − (${fixed(shift, 3)})` : "");
  const fraction = h(
    "span",
    { class: "fraction" },
    h("span", {}, "e", h("sup", {}, logit)),
    h("span", { class: "terms" }, terms, rest),
  );
  // Someone else's c need not be this softmax, and then the equation must not say that it is.
  const quotient = powers[j] / sum(powers);
  const differs = !(Math.abs(quotient - c) < 2e-3);
  return [
    title,
    equation(fixed(differs ? quotient : c, 3), [fraction, "="]),
    differs && h("p", { class: "finding" }, t("routing.pair.differs", { c: fixed(c, 4) })),
  ];
}

/** @param {Lab} lab @param {Scene} scene @returns {import("../../ui/plot.js").Figure} */
function historyFigure(lab, scene) {
  const { trace, step, i, j } = scene;
  const { accent, muted } = lab.colours;
  const [b, c] = [trace.b, trace.c].map((history) => history.map((rows) => rows[i][j]));
  const [bName, cName] = ["b", "c"].map((name) => lab.t(`figures.axes.${name}`));
  return {
    name: "pair_history",
    x: iterationAxis(trace),
    y: { title: "c", range: unitRange(c) },
    right: { title: "b", range: extent(b) },
    legend: [
      [accent, cName],
      [muted, bName],
    ],
    draw(frame) {
      const onTheRight = { ...frame, y: frame.right };
      return [
        stepCursor(lab, frame, scene),
        line(lab, frame, overIterations(lab, c.slice(0, step.c + 1), accent, cName)),
        line(lab, onTheRight, overIterations(lab, b.slice(0, step.b + 1), muted, bName)),
      ];
    },
  };
}
