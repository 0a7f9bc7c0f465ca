// @ts-check
// Who pushes the chosen output forward, and from where on the image.

import { fixed, signed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { addsUp, supportByCell, supportOf } from "../../maths/support.js";
import { highestFirst, sum } from "../../maths/vectors.js";
import { h, sentence, stack, useLab, useLast, useMemo } from "../../ui/h.js";
import { rectangle, series } from "../../ui/marks.js";
import { Picture } from "../../ui/picture.js";
import { extent, Plot } from "../../ui/plot.js";
import { pickPair, sceneOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Scene} Scene
 * @typedef {import("../../ui/plot.js").Figure} Figure
 */

const RANKED_VOTERS = 16;

/** @param {import("./subject.js").Props} props */
export function Support({ trace }) {
  const lab = useLab();
  const scene = sceneOf(lab, trace);
  const { image, windows } = useLast(trace) ?? {};
  const figures = useMemo(
    () => scene && { map: placesFigure(lab, scene), voters: votersFigure(lab, scene) },
    [trace, scene?.step.s, scene?.i, scene?.j],
  );
  /** Support is a share of s_j, so there is none before s_j. @param {"map" | "voters"} name */
  function plot(name) {
    const [figure, values] = [figures?.[name], { digit: scene?.trace.names[scene.j] ?? "" }];
    const notYet = scene?.step.s === -1 && { note: lab.t("figures.not_yet"), draw: () => null };
    return h(Plot, {
      figure: figure && { ...figure, values, ...notYet },
      testid: `support-${name}`,
    });
  }
  return stack(
    sentence(scene ? summary(lab, scene) : lab.t("home.empty"), "support-sentence"),
    h("div", { class: "halves tall" }, image && windows && plot("map"), plot("voters")),
  );
}

/** @param {Lab} lab @param {Scene} scene */
function summary({ rich }, { trace, step, j }) {
  if (step.s < 0) return rich("routing.no_support_yet");
  if (trace.rule.measure !== "dot") return rich("routing.weights_support");
  const all = trace.voters.map((i) => trace.contribution(step.s, i, j));
  const [forward, back] = [1, -1].map((sign) => sum(all.map((each) => Math.max(sign * each, 0))));
  const usual = trace.rule.squashes && !trace.isFaulty() ? "support" : "plain_support";
  return rich(`routing.${addsUp(trace, step.s, j) ? usual : "unequal_support"}`, {
    ...{ name: trace.names[j], for: fixed(forward, 3), against: fixed(back, 3) },
    ...{ net: fixed(forward - back, 3), norm: fixed(trace.sLengths[step.s][j], 3) },
  });
}

/** @param {Lab} lab @param {Scene} scene @returns {Figure | null} */
function placesFigure(lab, { trace, step, j }) {
  const { image, windows } = trace;
  if (!image || !windows || trace.voters.length < trace.inputs) return null;
  const history = range(trace.iterations).map((k) => supportByCell(trace, windows, k, j));
  const reach = Math.max(1e-6, ...history.flat().map(({ value }) => Math.abs(value)));
  const faint = { ...image, data: image.data.map((level) => level / 2) };
  return {
    name: "support",
    x: { title: "pixel_x", range: [-0.5, image.width - 0.5], ticks: pixelTicks(image.width) },
    y: { title: "pixel_y", range: [image.height - 0.5, -0.5], ticks: pixelTicks(image.height) },
    square: "tight",
    beneath({ box }) {
      const sides = Object.entries(box).map(([side, at]) => `${side}:${at}px`);
      return h(Picture, { image: faint, class: "backdrop", style: sides.join(";") });
    },
    draw({ x, y }) {
      const cells = history[step.s];
      const discs = cells.map((cell) =>
        h("circle", {
          ...{ cx: x(cell.x), cy: y(cell.y), r: 2 + 13 * Math.sqrt(Math.abs(cell.value) / reach) },
          fill: lab.setup.palettes.dark[cell.value < 0 ? "negative" : "positive"],
          ...{ stroke: "#000", opacity: 0.85 },
        }),
      );
      /** @param {number} n */
      const hover = (n) =>
        lab.rich("figures.hover.place", { value: signed(cells[n].value, 4), i: cells[n].voter });
      const [xs, ys] = [cells.map((cell) => cell.x), cells.map((cell) => cell.y)];
      return series(
        lab,
        { xs, ys, hover, pick: (n) => pickPair(lab, trace, cells[n].voter, j) },
        discs,
      );
    },
  };
}

/** The first pixel, the middle one and the last. @param {number} count @returns {[number, string][]} */
const pixelTicks = (count) => [0, count >> 1, count - 1].map((at) => [at, `${at}`]);

/** @param {Lab} lab @param {Scene} scene @returns {Figure} */
function votersFigure(lab, { trace, step, i, j }) {
  const { colours } = lab;
  const finalSize = (/** @type {number} */ each) => Math.abs(supportOf(trace, trace.last, each, j));
  const voters = highestFirst(trace.voters, finalSize).slice(0, RANKED_VOTERS);
  const history = range(trace.iterations).map((k) =>
    voters.map((each) => supportOf(trace, k, each, j)),
  );
  const isSum = trace.rule.measure === "dot";
  const names = voters.map((each) => trace.voterName(each));
  return {
    name: isSum ? "voter_support" : "voter_weights",
    x: { title: isSum ? "contribution" : "weight", range: extent(history.flat()) },
    y: { title: "voter", range: [voters.length - 0.5, -0.5], ticks: [...names.entries()] },
    draw({ x, y }) {
      const xs = history[step.s];
      const bars = xs.map((value, n) =>
        rectangle([x(0), y(n - 0.4)], [x(value), y(n + 0.4)], {
          fill: value < 0 ? colours.negative : colours.positive,
          ...(voters[n] === i && { stroke: colours.text, "stroke-width": 2 }),
        }),
      );
      const hover = (/** @type {number} */ n) =>
        lab.rich("figures.hover.voter_support", { i: names[n], value: fixed(xs[n], 4) });
      return series(
        lab,
        { xs, ys: voters, hover, pick: (n) => pickPair(lab, trace, voters[n], j) },
        bars,
      );
    },
  };
}
