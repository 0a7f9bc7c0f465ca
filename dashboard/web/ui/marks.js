// @ts-check
// Lines and bars for a plot. Each series carries its exact values, for whoever opens a saved file.

import { h } from "./h.js";
import { explained } from "./overlays.js";

/**
 * @typedef {import("./h.js").Lab} Lab
 * @typedef {import("./h.js").VNode} VNode
 * @typedef {import("./plot.js").Frame} Frame
 * @typedef {object} Series
 * @property {number[]} xs
 * @property {number[]} ys
 * @property {(n: number) => import("./h.js").Children} hover
 * @property {(n: number) => void} [pick]
 */

/**
 * @param {Lab} lab @param {Series} series @param {VNode[]} points  One for each value.
 * @param {import("./h.js").Attributes} [look] @param {VNode} [beneath]
 */
export function series(lab, { xs, ys, hover, pick }, points, look, beneath) {
  const indexOf = (/** @type {any} */ { currentTarget, target }) =>
    [...currentTarget.children].findIndex((point) => point.contains(target));
  const listeners = {
    ...explained(lab, (event) => hover(indexOf(event))),
    onclick: pick && ((/** @type {Event} */ event) => pick(indexOf(event))),
    cursor: pick && "pointer",
  };
  const values = { "data-x": xs.join(" "), "data-y": ys.join(" ") };
  return h("g", { class: "series", ...values, ...look }, beneath, h("g", listeners, points));
}

/** @param {Lab} lab @param {Pick<Frame, "x" | "y">} frame @param {Series & {colour: string}} values */
export function line(lab, { x, y }, values, { opacity = 1, dots = true } = {}) {
  const { xs, ys, colour } = values;
  const points = xs.map((value, n) => [x(value), y(ys[n])]);
  const path = { points: points.join(" "), fill: "none", stroke: colour, "stroke-width": 2 };
  // The unseen outline makes a dot easier to point at.
  const dot = { r: 3, fill: dots ? colour : "transparent", stroke: "transparent" };
  const discs = points.map(([cx, cy]) => h("circle", { cx, cy, ...dot, "stroke-width": 10 }));
  return series(lab, values, discs, { opacity }, h("polyline", path));
}

/** @param {number[]} from @param {number[]} to @param {import("./h.js").Attributes} look */
export const rectangle = ([x0, y0], [x1, y1], look) =>
  h("rect", {
    x: Math.min(x0, x1),
    y: Math.min(y0, y1),
    width: Math.abs(x1 - x0),
    height: Math.abs(y1 - y0),
    ...look,
  });

/** A dotted line at the current position. @param {Lab} lab @param {Frame} frame @param {number} at */
export const cursor = ({ colours }, { x, box }, at) =>
  h("path", {
    d: `M${x(at)} ${box.top}v${box.height}`,
    stroke: colours.muted,
    "stroke-dasharray": "3 3",
  });

/** The outline of an arrow, with a head that shrinks to fit it.
 * @param {number[]} tail @param {number[]} tip @param {number} head */
export function arrowPath([x0, y0], [x, y], head) {
  const angle = Math.atan2(y - y0, x - x0);
  const size = Math.min(head, Math.hypot(x - x0, y - y0) / 2);
  const barb = (/** @type {number} */ side) =>
    [x - size * Math.cos(angle + side), y - size * Math.sin(angle + side)].map((at) =>
      at.toFixed(2),
    );
  return `M${x0} ${y0}L${x} ${y}M${barb(0.45)}L${x} ${y}L${barb(-0.45)}`;
}
