// @ts-check
// One voter and one output, with all of the arithmetic that has been done so far.

import { fromHalf } from "../../backends/wire.js";
import { range } from "../../maths/numbers.js";
import { h, patch } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed } from "../../maths/format.js";
import { placeOf } from "../../maths/trace.js";
import { sum } from "../../maths/vectors.js";
import { tint } from "../../ui/colours.js";
import { windowed } from "../../ui/picture.js";
import { cursor, line } from "../../ui/marks.js";
import { extent, plot } from "../../ui/plot.js";
import { iterationAxis, overIterations } from "./convergence.js";
import { captionOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Subject} Subject
 * @typedef {import("./subject.js").Scene} Scene
 * @typedef {{untrained: boolean, rows: (Uint16Array | null)[] | null}} Weights  By voter.
 */

const MAX_TERMS = 12;

/** W is large, so it comes once, after the first trace. @param {Lab} lab @param {Subject} subject */
export function followWeights(lab, subject) {
  /** @type {{untrained: boolean} | null} */
  let wanted = null;
  const hasWeights = !lab.store.view.file || lab.backend.transport.isRecording;
  function request() {
    const trace = subject.trace();
    if (hasWeights && trace?.u) wanted = { untrained: trace.changes.untrained };
    return wanted;
  }
  return follow(lab, request, async (asked) => ({
    ...asked,
    rows: await lab.backend.weights(asked),
  }));
}

/** @param {Lab} lab @param {Subject} subject @param {() => boolean} isOpen @param {() => Weights | null} weights */
export function pairTab(lab, subject, isOpen, weights) {
  const { t, rich } = lab.text;
  const image = windowed(t("routing.pair.window"));
  const [heading, about] = [h("h3"), h("div", { testid: "pair-title" })];
  const arithmetic = h("div", { class: "scrolls", tabindex: 0 });
  const softmax = h("div", { class: "softmax" });
  const history = plot(lab, "pair-history");

  lab.store.watch(
    () => isOpen() && { now: subject.scene(), W: weights() },
    (open) => {
      if (!open) return;
      const { now, W } = open;
      const matrix = now && W?.untrained === now.trace.changes.untrained ? matrixOf(now, W) : null;
      image.element.hidden = !now?.trace.image;
      image.show(now?.trace.image);
      image.mark(now?.trace.windows, now?.i ?? null);
      patch(heading, rich(`routing.pair.${matrix ? "vote_and_dot" : "dot"}`));
      patch(
        about,
        now
          ? introduction(lab, now, Boolean(W?.rows && !W.rows[now.i]))
          : h("p", { class: "note" }, t("home.empty")),
      );
      patch(arithmetic, now && voteTable(lab, now, matrix));
      patch(softmax, now && softmaxSum(lab, now));
      history.show(now && historyFigure(lab, now));
    },
  );

  return h(
    "div",
    { class: "pair" },
    h("div", { class: "stack" }, heading, arithmetic),
    h(
      "div",
      { class: "stack" },
      h("div", { class: "who" }, image.element, about),
      softmax,
      history.element,
    ),
  );
}

/** W_ij, row by row. @param {Scene} scene @param {Weights} weights */
function matrixOf({ trace, i, j }, { rows }) {
  const [flat, dimensions, columns] = [rows?.[i], trace.v[0][0].length, trace.u?.[i].length ?? 0];
  const row = (/** @type {number} */ d) =>
    range(columns).map((k) => fromHalf(flat?.[(j * dimensions + d) * columns + k] ?? 0));
  return flat ? range(dimensions).map(row) : null;
}

/** @param {Lab} lab @param {Scene} scene @param {boolean} lacksW */
function introduction({ text: { t } }, { trace, i, j }, lacksW) {
  const state = trace.changes.silenced.includes(i) ? "silenced" : lacksW ? "no_weights" : "choose";
  return [
    h("h3", {}, t("routing.pair.title", { i, j: trace.names[j] })),
    trace.windows && h("p", { class: "note" }, t("home.voter.place", placeOf(trace.windows, i))),
    h("p", { class: "note" }, t(`routing.pair.${state}`)),
  ];
}

/** W u = û on the left, and û · v on the right. @param {Lab} lab @param {Scene} scene @param {number[][] | null} W */
function voteTable({ text: { rich }, colours }, { trace, step, i, j }, W) {
  const u = W && trace.u && Array.from(trace.u[i]);
  const [vote, v] = [Array.from(trace.uHat[i][j]), trace.v[step.v]?.[j]];
  const products = v && vote.map((value, d) => value * v[d]);
  /** Numbers on one colour scale. @param {number[]} all @param {number} digits */
  function painter(all, digits, className = "") {
    const reach = Math.max(1e-6, ...all.map(Math.abs));
    return (/** @type {number | undefined} */ value) =>
      value === undefined
        ? h("td", { class: className }, "–")
        : h(
            "td",
            { style: tint(colours, value / reach), title: value, class: className },
            fixed(value, digits),
          );
  }
  const [input, weight] = [painter(u ?? [], 2), painter(W?.flat() ?? [], 2)];
  const [vector, product] = [
    painter([...vote, ...(v ?? [])], 3, "apart"),
    painter(products ?? [], 3, "apart"),
  ];
  const heading = (/** @type {string} */ name, attributes = {}) =>
    h("th", attributes, rich(`routing.pair.${name}`));

  const rows = vote.map((value, d) =>
    h(
      "tr",
      { testid: `pair-row-${d}` },
      h("th", {}, d),
      W?.[d].map(weight),
      vector(value),
      vector(v?.[d]),
      product(products?.[d]),
    ),
  );
  const heads = [
    u && heading("W", { colspan: u.length, class: "centred" }),
    ...["u_hat", "v", "product"].map((name) => heading(name)),
  ];
  const total = h("td", { testid: "pair-agreement" }, products ? fixed(sum(products), 3) : "–");
  return h(
    "table",
    { class: "numbers arithmetic" },
    u && h("tr", { testid: "pair-u" }, heading("u"), u.map(input)),
    h("tr", {}, h("th", {}, "d"), heads),
    rows,
    h("tr", { class: "chosen" }, heading("agreement", { colspan: (u?.length ?? 0) + 3 }), total),
  );
}

/** @param {Lab} lab @param {Scene} scene */
function softmaxSum({ text: { rich, t } }, { trace, step, i, j }) {
  const title = h("h3", {}, rich("routing.pair.softmax", { k: Math.max(step.c, 0) + 1 }));
  const equals = h("span", {}, rich("routing.pair.c"), " =");
  if (step.c < 0)
    return [title, h("p", { class: "equation" }, equals, h("span", { testid: "pair-c" }, "–"))];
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
    h(
      "p",
      { class: "equation" },
      equals,
      fraction,
      "=",
      h("b", { testid: "pair-c" }, fixed(differs ? quotient : c, 3)),
    ),
    differs && h("p", { class: "finding" }, t("routing.pair.differs", { c: fixed(c, 4) })),
  ];
}

/** @param {Lab} lab @param {Scene} scene @returns {import("../../ui/plot.js").Plot} */
function historyFigure(lab, scene) {
  const { trace, step, i, j } = scene;
  const { colours, text } = lab;
  const [b, c] = [trace.b, trace.c].map((history) => history.map((rows) => rows[i][j]));
  const [bName, cName] = ["b", "c"].map((name) => text.t(`figures.axes.${name}`));
  return {
    name: "pair_history",
    caption: captionOf(lab, scene),
    x: iterationAxis(trace),
    y: { title: "c", range: [0, 1] },
    right: { title: "b", range: extent(b) },
    legend: [
      [colours.accent, cName],
      [colours.muted, bName],
    ],
    draw: (frame) => [
      step.position > 0 && cursor(lab, frame, step.iteration + 1),
      line(lab, frame, overIterations(lab, c.slice(0, step.c + 1), colours.accent, cName)),
      line(
        lab,
        { ...frame, y: frame.right },
        overIterations(lab, b.slice(0, step.b + 1), colours.muted, bName),
      ),
    ],
  };
}
