// @ts-check

import { attr, fill, h, svg } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { watch } from "../../../shell/store.js";
import { fixed, rich, t } from "../../../shell/text.js";
import { knob } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";
import { arrow, draggable, pathOf, stage } from "../stage.js";

const REACH = 4.4;

/** @param {number[]} vector */
const pair = ([x, y]) => `(${fixed(x)}, ${fixed(y)})`;

export default function neuron() {
  const [x, y] = [knob("neuron.x", 1.6, -4, 4, 0.1), knob("neuron.y", 1.2, -4, 4, 0.1)];
  const board = stage(t("neuron.stage"), REACH, 1);
  const [chain, s, v] = ["guide", "wire", "strong"].map((kind) => svg("path", { class: kind }));
  const grip = draggable(svg("circle", { class: "grip", r: 0.32 }), t("neuron.stage"), [x, y]);
  board.layer.append(svg("circle", { class: "unit", r: 1 }), chain, s, v, grip);
  watch(
    () => [x.get(), y.get()],
    ([cx, cy]) => attr(grip, { cx, cy }),
  );

  const table = h("table", { class: "plain steps" });
  const sum = formula();
  const curve = squashCurve();
  follow(
    "neuron",
    () => ({ x: x.get(), y: y.get() }),
    (reply) => {
      if (!reply) return;
      const corners = [[0, 0]];
      for (const [dx, dy] of reply.weighted_votes) {
        const [lastX, lastY] = corners[corners.length - 1];
        corners.push([lastX + dx, lastY + dy]);
      }
      attr(chain, { d: pathOf([corners]) });
      attr(s, { d: arrow(reply.s, 0.3) });
      attr(v, { d: arrow(reply.v, 0.25) });
      curve.show(reply);
      fill(table, steps(reply));
      const squared = `${fixed(reply.sLength)}²`;
      const fraction = h(
        "span",
        { class: "fraction" },
        h("span", {}, squared),
        h("span", {}, `1 + ${squared}`),
      );
      fill(
        sum,
        rich("neuron.formula", {
          fraction,
          length: h("b", { testid: "squashed" }, fixed(reply.vLength, 3)),
        }),
      );
    },
  );

  return lesson(
    [
      h(
        "div",
        { class: "halves" },
        h("div", { class: "stack" }, h("h3", {}, t("neuron.stage")), board.element),
        h(
          "div",
          { class: "stack" },
          h("h3", {}, rich("neuron.curve")),
          curve.element,
          h("p", { class: "note" }, rich("neuron.hint")),
          sum,
        ),
      ),
    ],
    [h("section", { class: "card" }, table)],
  );
}

/** @param {any} reply */
function steps(reply) {
  const numbers = (/** @type {number[]} */ values) =>
    values.map((value) => fixed(value)).join(",  ");
  const vectors = (/** @type {number[][]} */ values) => values.map(pair).join(" ");
  const rows = {
    input: [numbers(reply.x), vectors(reply.u)],
    transform: ["", vectors(reply.u_hat)],
    weight: [numbers(reply.weighted_x), vectors(reply.weighted_votes)],
    sum: [fixed(reply.a), pair(reply.s)],
    activate: [fixed(reply.h), pair(reply.v)],
  };
  const constants = { weights: numbers(reply.weights), bias: fixed(reply.bias) };
  const kinds = ["scalar", "vector"];
  return [
    h(
      "tr",
      {},
      h("td"),
      kinds.map((kind) => h("th", {}, t(`neuron.${kind}.title`))),
    ),
    ...Object.entries(rows).map(([step, values]) =>
      h(
        "tr",
        {},
        h("th", {}, t(`neuron.steps.${step}`)),
        kinds.map((kind, n) =>
          h(
            "td",
            {},
            rich(`neuron.${kind}.${step}`, constants),
            h("div", { class: "note" }, values[n]),
          ),
        ),
      ),
    ),
  ];
}

function squashCurve() {
  const [line, dot] = [svg("path", { class: "strong" }), svg("circle", { class: "level", r: 5 })];
  const place = (/** @type {number[]} */ [s, v]) => [30 + 58 * s, 130 - 110 * v];
  const label = (
    /** @type {number} */ x,
    /** @type {number} */ y,
    /** @type {string | number} */ text,
  ) => svg("text", { x, y }, text);
  const drawing = svg(
    "svg",
    { viewBox: "0 0 340 166", role: "img", "aria-label": t("neuron.curve") },
    svg("path", { class: "axes", d: "M30 12V130H330" }),
    svg("path", { class: "guide", d: "M30 20H330" }),
    [0, 1, 2, 3, 4, 5].map((s) => label(place([s, 0])[0], 144, s)),
    [0, 1].map((v) => label(20, place([0, v])[1] + 4, v)),
    label(180, 160, "‖s‖"),
    label(13, 79, "‖v‖"),
    line,
    dot,
  );
  /** @param {any} reply */
  function show(reply) {
    const [cx, cy] = place([Math.min(reply.sLength, 5.2), reply.vLength]);
    attr(line, { d: pathOf([reply.curve.map(place)]) });
    attr(dot, { cx, cy });
  }
  return { element: h("div", { class: "stage plot-like" }, drawing), show };
}
