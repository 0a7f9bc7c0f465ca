// @ts-check
// One output's votes as arrows, laid head to tail: first as they were cast, and then weighted.

import { chain, weightedVotes } from "../../maths/arrows.js";
import { fixed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { addsUp } from "../../maths/support.js";
import { norm } from "../../maths/vectors.js";
import { h } from "../../ui/h.js";
import { arrowPath, series } from "../../ui/marks.js";
import { extent } from "../../ui/plot.js";

/**
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {import("../../ui/plot.js").Frame} Frame
 * @typedef {object} Arrows
 * @property {Trace} trace
 * @property {{c: number, s: number, v: number}} step  The iteration that each comes from, or −1.
 * @property {number[]} voters
 * @property {number} j
 * @property {string} colour
 * @property {(i: number) => string | false} [accent]  Another colour, for a voter that stands out.
 * @property {(i: number) => boolean} [isMinor]  Drawn pale.
 * @property {boolean} [isPreview]  To be taken in at a glance, so nothing is drawn enlarged.
 * @property {(i: number) => void} [pick]
 */

const SMALL = 0.22; // of the plot's width: a chain that fits in this is drawn again, enlarged

/** Each arrow's two ends. @param {Trace} trace @param {number} k @param {number[]} voters @param {number} j */
function arrowsOf(trace, k, voters, j) {
  const corners = chain(weightedVotes(trace, k, voters, j));
  return corners.slice(1).map((tip, n) => [corners[n], tip]);
}

/**
 * Axes that hold these outputs' arrows at every iteration, so that lengths can be compared.
 * @param {Trace} trace @param {number[]} voters @param {number[]} outputs @param {boolean} asCast
 */
export function arrowAxes(trace, voters, outputs, asCast) {
  const steps = asCast ? [-1] : range(trace.iterations);
  const tips = outputs.flatMap((j) =>
    steps.flatMap((k) => arrowsOf(trace, k, voters, j).map(([, tip]) => tip)),
  );
  const bars = asCast
    ? []
    : [...trace.sLengths, ...trace.lengths].flatMap((row) => outputs.map((j) => row[j]));
  // In whole quarters, or the axes would jitter under the pen.
  const rounded = (/** @type {number[]} */ [low, high]) => [
    Math.floor(4 * low) / 4,
    Math.ceil(4 * high) / 4,
  ];
  const across = rounded(extent([1.2, ...bars, ...tips.map(([x]) => x)]));
  const [low, high] = rounded(extent(tips.map(([, y]) => y)));
  // Room on the left for a label, and beneath for s and v.
  const x = { range: [Math.min(across[0], -0.03 * across[1]), across[1]], title: "vector_length" };
  return {
    x,
    y: { range: [low - (asCast ? 0.1 : 0.22) * across[1], high], ticks: [] },
    square: true,
  };
}

/** A vote's tooltip. @param {import("../../state/lab.js").Lab} lab @param {Arrows} arrows @param {number} i */
export function aboutVote({ rich }, { trace, step, j }, i) {
  const values = { i: trace.voterName(i), length: fixed(norm(trace.uHat[i][j]), 3) };
  if (step.c < 0) return rich("figures.hover.cast_vote", values);
  const [b, c] = [trace.b, trace.c].map((each) => fixed(each[step.c][i][j], 4));
  return rich("figures.hover.vote", { ...values, b, c });
}

/** @param {import("../../state/lab.js").Lab} lab @param {Frame} frame @param {Arrows} arrows */
export function voteArrows(lab, frame, arrows) {
  const { trace, step, voters, j, colour, accent, isMinor, pick } = arrows;
  const { colours, text } = lab;
  const { x, y, box } = frame;
  const ends = arrowsOf(trace, step.c, voters, j);

  /** @param {number} n */
  const hover = (n) =>
    n < voters.length
      ? aboutVote(lab, arrows, voters[n])
      : text.t("figures.hover.other_votes", { n: trace.inputs - voters.length });

  /** @param {(point: number[]) => number[]} place */
  function drawn(place) {
    const paths = ends.map((arrow, n) => {
      const d = arrowPath(place(arrow[0]), place(arrow[1]), 8);
      const special = n < voters.length && accent?.(voters[n]);
      const look = { d, stroke: special || colour, "stroke-width": special ? 3 : 2 };
      if (!special && (n >= voters.length || isMinor?.(voters[n])))
        return h("path", { ...look, "stroke-opacity": 0.35 });
      // The unseen, wider copy makes it easier to point at.
      const target = { d, class: "unsaved", "stroke-width": 12, "pointer-events": "stroke" };
      return h("g", {}, h("path", look), h("path", target));
    });
    const [xs, ys] = [0, 1].map((axis) => ends.map(([, tip]) => tip[axis]));
    const choose =
      pick && ((/** @type {number} */ n) => void (n < voters.length && pick(voters[n])));
    return series(lab, { xs, ys, hover, pick: choose }, paths, {
      "data-voters": voters.join(" "),
      fill: "none",
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    });
  }

  /** The lengths that the debugger has computed from this chain. */
  function bars() {
    if (step.c < 0) return bar("s", "cast", ends[ends.length - 1][1][0], 7);
    // Only where the numbers bear it out may a bar be called a sum, or its squash.
    const isUsual = trace.rule.squashes && !trace.isFaulty() && addsUp(trace, step.c, j);
    const plain = isUsual ? "" : "plain_";
    return [
      step.s === step.c && bar("s", `${plain}s`, trace.sLengths[step.s][j], 35),
      step.v === step.c && bar("v", `${plain}v`, trace.lengths[step.v][j], 7),
    ];
  }

  /** @param {"s" | "v"} name @param {string} key @param {number} length @param {number} above */
  function bar(name, key, length, above) {
    if (!Number.isFinite(length)) return [];
    const level = box.top + box.height - above;
    const words = text.spans(`figures.arrows.${key}`, { length: fixed(length) });
    const look =
      name === "v"
        ? { stroke: colour, "stroke-width": 8 }
        : { stroke: colours.text, "stroke-width": 2 };
    const guide = `M${x(length)} ${y(0)}V${level}`;
    return [
      name === "s" && h("path", { d: guide, stroke: colours.muted, "stroke-dasharray": "2 3" }),
      h("path", { d: `M${x(0)} ${level}H${x(length)}`, "data-length": name, ...look }),
      h(
        "text",
        { x: x(0), y: level - (name === "v" ? 8 : 5), fill: colours.text, "font-size": 12.5 },
        words,
      ),
    ];
  }

  /** A short chain again, in the room that it leaves. */
  function enlarged() {
    const [xs, ys] = [0, 1].map((axis) =>
      extent(
        ends.map(([, tip]) => tip[axis]),
        0.1,
      ),
    );
    const unit = x(1) - x(0);
    const [left, top, width, height] = [
      box.left + 0.4 * box.width,
      box.top + 2,
      0.6 * box.width,
      box.height - 58,
    ];
    const times = Math.floor(
      Math.min(width / (xs[1] - xs[0]), (height - 18) / (ys[1] - ys[0]), 50 * unit) / unit,
    );
    if (arrows.isPreview || unit * xs[1] > SMALL * box.width || times < 2) return [];
    const middle = [(xs[0] + xs[1]) / 2, (ys[0] + ys[1]) / 2];
    return [
      h("rect", {
        x: left,
        y: top,
        width,
        height,
        rx: 8,
        fill: colours.card,
        stroke: colours.border,
      }),
      h("text", { x: left + 8, y: top + 15 }, text.t("figures.arrows.enlarged", { times })),
      drawn(([px, py]) => [
        left + width / 2 + (px - middle[0]) * times * unit,
        top + 9 + height / 2 - (py - middle[1]) * times * unit,
      ]),
    ];
  }

  return [
    drawn(([px, py]) => [x(px), y(py)]),
    h("circle", { cx: x(0), cy: y(0), r: 3, fill: colours.text }),
    ...bars(),
    ...enlarged(),
  ];
}
