// @ts-check
// Lines and bars for a plot. Each series carries its exact values, for whoever opens a saved file.

import { attr, svg } from "./h.js";

/**
 * @typedef {import("../state/lab.js").Lab} Lab
 * @typedef {import("./plot.js").Frame} Frame
 * @typedef {object} Series
 * @property {number[]} xs
 * @property {number[]} ys
 * @property {string} colour
 * @property {(n: number) => import("./tooltip.js").Content} hover
 * @property {(n: number) => void} [pick]
 */

/**
 * @param {Lab} lab @param {Pick<Series, "xs" | "ys" | "hover" | "pick">} series
 * @param {SVGElement[]} points  One for each value. @param {...SVGElement} more
 */
export function group(lab, { xs, ys, hover, pick }, points, ...more) {
  const indexOf = (/** @type {Event} */ { target }) =>
    points.findIndex((point) => point.contains(/** @type {Node} */ (target)));
  const live = svg(
    "g",
    {
      onclick: pick && ((/** @type {Event} */ event) => pick(indexOf(event))),
      cursor: pick && "pointer",
    },
    points,
  );
  lab.tooltip.explain(live, (event) => hover(indexOf(event)));
  return svg("g", { class: "series", "data-x": xs.join(" "), "data-y": ys.join(" ") }, more, live);
}

/** @param {Lab} lab @param {Pick<Frame, "x" | "y">} frame @param {Series} series */
export function line(lab, { x, y }, series, { opacity = 1, dots = true } = {}) {
  const { xs, ys, colour } = series;
  const points = xs.map((value, n) => [x(value), y(ys[n])]);
  const path = svg("polyline", {
    points: points.join(" "),
    fill: "none",
    stroke: colour,
    "stroke-width": 2,
  });
  // The unseen outline makes a dot easier to point at.
  const look = {
    r: 3,
    fill: dots ? colour : "transparent",
    stroke: "transparent",
    "stroke-width": 10,
  };
  const discs = points.map(([cx, cy]) => svg("circle", { cx, cy, ...look }));
  return attr(group(lab, series, discs, path), { opacity });
}

/** @param {number[]} from @param {number[]} to @param {import("./h.js").Attributes} look */
export const rectangle = ([x0, y0], [x1, y1], look) =>
  svg("rect", {
    x: Math.min(x0, x1),
    y: Math.min(y0, y1),
    width: Math.abs(x1 - x0),
    height: Math.abs(y1 - y0),
    ...look,
  });

/** A dotted line at the current position. @param {Lab} lab @param {Frame} frame @param {number} at */
export const cursor = ({ colours }, { x, box }, at) =>
  svg("path", {
    d: `M${x(at)} ${box.top}v${box.height}`,
    stroke: colours.muted,
    "stroke-dasharray": "3 3",
  });

/** The outline of an arrow, with a head that shrinks to fit it.
 * @param {number[]} tail @param {number[]} tip @param {number} head */
export function arrowPath([x0, y0], [x, y], head) {
  const angle = Math.atan2(y - y0, x - x0);
  const size = Math.min(head, Math.hypot(x - x0, y - y0) / 2);
  const barb = (/** @type {number} */ side) => [
    x - size * Math.cos(angle + side),
    y - size * Math.sin(angle + side),
  ];
  return `M${x0} ${y0}L${x} ${y}M${barb(0.45)}L${x} ${y}L${barb(-0.45)}`;
}
