// @ts-check
// Moving the input, and watching the capsule follow it or fail to.

import { inked } from "../../state/digit.js";
import { range } from "../../maths/numbers.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, signed } from "../../maths/format.js";
import { same } from "../../maths/same.js";
import { CHANGE_RANGES, defaults } from "../../state/view.js";
import { cosine, highestFirst, longest, norm, plus } from "../../maths/vectors.js";
import { decodeAs } from "../../views/capsule.js";
import { scaleFor } from "../../ui/colours.js";
import { button, slider } from "../../ui/controls.js";
import { heatmap } from "../../ui/heatmap.js";
import { captioned } from "../../ui/picture.js";
import { line } from "../../ui/marks.js";
import { classTicks, plot } from "../../ui/plot.js";
import { vectorBars } from "./vector.js";

const POINTS = 17;

/** Each one's step and readout. @type {[keyof typeof CHANGE_RANGES, number, (value: number) => string][]} */
const CONTROLS = [
  ["rotation", 1, (value) => `${signed(value, 0)}°`],
  ["x", 0.25, signed],
  ["y", 0.25, signed],
  ["scale", 0.01, (value) => `×${fixed(value)}`],
  ["thickness", 0.05, signed],
];

/** @type {import("./page.js").Tab} */
export function equivarianceView(lab, { chosen }, isOpen) {
  const { view, update } = lab.store;
  const { t, rich } = lab.text;
  const { names } = lab.model;
  const unchanged = defaults().change;
  /** @template T @param {T} more */
  function subject(more) {
    const [source, capsule] = [inked(lab), chosen()];
    return isOpen() && source && capsule ? { source, output: capsule.output, ...more } : null;
  }

  const input = captioned(t("pose.moved.input"), "moved-input");
  const decoded = captioned(t("pose.moved.decoded"), "moved-decoded");
  const sentence = h("p", { class: "sentence", testid: "moved-sentence" });
  const bars = vectorBars(lab, "moved");
  follow(
    lab,
    () => subject({ change: view.change }),
    async ({ source, output, change }) => {
      const { images, v } = await lab.backend.transform({ source, changes: [{}, change] });
      if (!images[1].some(Boolean)) return null; // thinned or shifted to nothing
      const [[before, after], winner] = [v.map((each) => each[output]), longest(v[1])];
      const kind = same(change, unchanged) ? "still" : winner === output ? "holds" : "lost";
      const words = rich(`pose.moved.${kind}`, {
        name: names[output],
        other: names[winner],
        before: fixed(norm(before)),
        after: fixed(norm(after)),
        turn: fixed((Math.acos(cosine(before, after)) * 180) / Math.PI, 0),
      });
      const [drawn] = await decodeAs(lab, output, [after]);
      return { image: images[1], drawn, before, after, words };
    },
    (moved) => {
      input.show(moved?.image);
      decoded.show(moved?.drawn);
      bars.show(moved?.after, moved?.before);
      fill(sentence, moved?.words ?? t("home.empty"));
    },
  );

  const charts = curves(lab);
  // The control on the charts' axis is held at rest in the request, so dragging it asks for nothing.
  follow(
    lab,
    () => subject({ axis: view.axis, others: { ...view.change, [view.axis]: 0 } }),
    async ({ source, output, axis, others }) => {
      const [low, high] = CHANGE_RANGES[axis];
      const xs = range(POINTS).map((n) => low + ((high - low) * n) / (POINTS - 1));
      const changes = [{}, ...xs.map((x) => ({ ...others, [axis]: x }))];
      const [still, ...v] = (await lab.backend.transform({ source, changes })).v;
      return { axis, xs, v, output, moves: v.map((each) => plus(each[output], still[output], -1)) };
    },
    charts.show,
    { settle: 100 },
  );

  const sliders = CONTROLS.map(([axis, step, format]) =>
    slider(lab, {
      label: t(`figures.axes.${axis}`),
      min: CHANGE_RANGES[axis][0],
      max: CHANGE_RANGES[axis][1],
      step,
      rest: unchanged[axis],
      get: () => view.change[axis],
      set: (value) => update({ axis, change: { ...view.change, [axis]: value } }),
      format,
      testid: `move-${axis}`,
    }),
  );
  const reset = button(t("home.reset"), () => update({ change: unchanged }), {
    testid: "move-reset",
  });
  return h(
    "div",
    { class: "stack moved" },
    sentence,
    h(
      "div",
      { class: "halves" },
      h(
        "div",
        { class: "movers" },
        sliders.map(({ element }) => element),
        reset,
      ),
      h("div", { class: "decoded" }, input.element, decoded.element),
    ),
    bars.element,
    h("div", { class: "halves charts" }, charts.elements),
  );
}

/**
 * One control from end to end: the capsule's length, and how each of its numbers moves.
 * @typedef {{axis: string, xs: number[], v: Float32Array[][], output: number, moves: number[][]}} Curve
 * @param {import("../../state/lab.js").Lab} lab
 */
function curves(lab) {
  const { t, rich } = lab.text;
  const { names, dimensions } = lab.model;
  /** @type {Curve | null} */
  let shown = null;
  const lengths = plot(lab, "moved-lengths");
  const numbers = heatmap(lab, "moved-pose", {
    point(cell, { clientX, clientY }) {
      if (!cell || !shown) return lab.tooltip.hide();
      const [at, value] = [
        fixed(shown.xs[cell.column]),
        signed(shown.moves[cell.column][cell.row], 4),
      ];
      lab.tooltip.show(clientX, clientY, t("figures.hover.moved_pose", { at, d: cell.row, value }));
    },
  });

  /** @param {Curve | null} curve */
  function show(curve) {
    shown = curve;
    if (!curve) return Promise.all([lengths.show(null), numbers.show(null)]);
    const { axis, xs, v, output, moves } = curve;
    const others = range(names.length).filter((j) => j !== output);
    /** @param {string} colour @param {number[]} classes  One for each point. */
    function series(colour, classes) {
      const ys = classes.map((j, n) => norm(v[n][j]));
      const hover = (/** @type {number} */ n) =>
        rich("figures.hover.length_at", {
          at: fixed(xs[n]),
          j: names[classes[n]],
          value: fixed(ys[n], 4),
        });
      return { xs, ys, colour, hover };
    }
    const { accent, muted } = lab.colours;
    const both = [
      series(
        accent,
        v.map(() => output),
      ),
      series(
        muted,
        v.map((each) => highestFirst(others, (j) => norm(each[j]))[0]),
      ),
    ];
    const digits = Number.isInteger(xs[4]) ? 0 : 2;
    return Promise.all([
      lengths.show({
        name: "moved_lengths",
        x: { title: axis, range: [xs[0], xs[POINTS - 1]] },
        y: { title: "length", range: [0, 1] },
        legend: [
          [accent, t("figures.capsule", { j: names[output] })],
          [muted, t("figures.longest_other")],
        ],
        draw: (frame) => both.map((each) => line(lab, frame, each, { dots: false })),
      }),
      numbers.show({
        name: "moved_pose",
        columns: {
          count: POINTS,
          title: axis,
          ticks: [0, 4, 8, 12, 16].map((n) => [n, fixed(xs[n], digits)]),
        },
        rows: {
          count: dimensions,
          title: "dimension",
          ticks: classTicks(range(dimensions).map(String)),
        },
        value: (n, d) => moves[n][d],
        scale: scaleFor(moves),
      }),
    ]);
  }
  return { elements: [lengths.element, numbers.element], show };
}
