// @ts-check
// Who pushes the chosen output forward, and from where on the image.

import { range } from "../../maths/numbers.js";
import { attr, fill, h, svg } from "../../ui/h.js";
import { fixed, signed } from "../../maths/format.js";
import { supportByCell } from "../../maths/support.js";
import { highestFirst, sum } from "../../maths/vectors.js";
import { group, rectangle } from "../../ui/marks.js";
import { extent, plot } from "../../ui/plot.js";
import { captionOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Scene} Scene
 * @typedef {import("./subject.js").Subject["pick"]} Pick
 */

const RANKED_VOTERS = 16;

/** @type {import("./subject.js").Tab} */
export function supportTab(lab, subject, isOpen) {
  const { t, rich } = lab.text;
  const sentence = h("p", { class: "sentence", testid: "support-sentence" });
  const [map, bars] = [plot(lab, "support-map"), plot(lab, "support-voters")];

  subject.watch((now) => {
    /** What both figures share. Support is a share of s_j, so there is none before s_j. */
    const common = now && {
      values: { digit: now.trace.names[now.j] },
      caption: captionOf(lab, now),
      ...(now.step.s < 0 && { note: t("figures.not_yet"), draw: () => [] }),
    };
    const places = now && placesFigure(lab, now, subject.pick);
    map.element.hidden = Boolean(now && !places);
    map.show(places && { ...places, ...common });
    bars.show(now && { ...votersFigure(lab, now, subject.pick), ...common });
    if (!now || now.step.s < 0)
      return fill(sentence, now ? rich("routing.no_support_yet") : t("home.empty"));
    const { trace, step, j } = now;
    const all = trace.voters.map((i) => trace.contribution(step.s, i, j));
    const [forward, back] = [1, -1].map((sign) =>
      fixed(sum(all.map((each) => Math.max(sign * each, 0))), 3),
    );
    const norm = fixed(trace.sLengths[step.s][j], 3);
    const key = trace.squashes ? "support" : "plain_support";
    return fill(
      sentence,
      rich(`routing.${key}`, { name: trace.names[j], for: forward, against: back, norm }),
    );
  }, isOpen);
  return h(
    "div",
    { class: "stack" },
    sentence,
    h("div", { class: "halves tall" }, map.element, bars.element),
  );
}

/** @param {Lab} lab @param {Scene} scene @param {Pick} pick @returns {import("../../ui/plot.js").Plot | null} */
function placesFigure(lab, { trace, step, j }, pick) {
  const { image, windows } = trace;
  if (!image || !windows) return null;
  const { colours } = lab;
  const side = Math.sqrt(image.length);
  const history = range(trace.iterations).map((k) => supportByCell(trace, windows, k, j));
  const reach = Math.max(1e-6, ...history.flat().map(({ value }) => Math.abs(value)));
  return {
    name: "support",
    x: { title: "pixel_x", range: [-0.5, side - 0.5] },
    y: { title: "pixel_y", range: [side - 0.5, -0.5] },
    square: true,
    draw({ x, y }) {
      const cells = history[step.s];
      const ink = Array.from(image).flatMap((level, at) => {
        const [column, row] = [at % side, Math.floor(at / side)];
        const look = { fill: colours.muted, opacity: level / 510, "shape-rendering": "crispEdges" };
        return level
          ? [rectangle([x(column - 0.5), y(row - 0.5)], [x(column + 0.5), y(row + 0.5)], look)]
          : [];
      });
      const discs = cells.map((cell) =>
        svg("circle", {
          cx: x(cell.x),
          cy: y(cell.y),
          r: 2 + 13 * Math.sqrt(Math.abs(cell.value) / reach),
          fill: cell.value < 0 ? colours.negative : colours.positive,
          stroke: colours.card,
          opacity: 0.85,
        }),
      );
      const series = {
        xs: cells.map((cell) => cell.x),
        ys: cells.map((cell) => cell.y),
        hover: (/** @type {number} */ n) =>
          lab.text.rich("figures.hover.place", {
            value: signed(cells[n].value, 4),
            i: cells[n].voter,
          }),
        pick: (/** @type {number} */ n) => pick(cells[n].voter, j),
      };
      return [...ink, group(lab, series, discs)];
    },
  };
}

/** @param {Lab} lab @param {Scene} scene @param {Pick} pick @returns {import("../../ui/plot.js").Plot} */
function votersFigure(lab, { trace, step, i, j }, pick) {
  const { colours } = lab;
  const voters = highestFirst(trace.voters, (each) =>
    Math.abs(trace.contribution(trace.last, each, j)),
  ).slice(0, RANKED_VOTERS);
  const history = range(trace.iterations).map((k) =>
    voters.map((each) => trace.contribution(k, each, j)),
  );
  return {
    name: "voter_support",
    x: { title: "contribution", range: extent(history.flat()) },
    y: {
      title: "voter",
      range: [voters.length - 0.5, -0.5],
      ticks: voters.map((each, n) => [n, `${each}`]),
    },
    draw({ x, y }) {
      const xs = history[step.s];
      const bars = xs.map((value, n) =>
        attr(
          rectangle([x(0), y(n - 0.4)], [x(value), y(n + 0.4)], {
            fill: value < 0 ? colours.negative : colours.positive,
          }),
          {
            stroke: voters[n] === i && colours.text,
            "stroke-width": 2,
          },
        ),
      );
      const hover = (/** @type {number} */ n) =>
        lab.text.rich("figures.hover.voter_support", { i: voters[n], value: fixed(xs[n], 4) });
      return [group(lab, { xs, ys: voters, hover, pick: (n) => pick(voters[n], j) }, bars)];
    },
  };
}
