// @ts-check
// Measuring and moving pen strokes.

import { range } from "../numbers.js";
import { apply, gap } from "./poses.js";

/** @typedef {number[][]} Stroke */

const SAMPLES = 24; // along a stroke, which is enough to measure it
const TOUCHING = 0.15; // strokes this close, as a share of the larger one, are one mark

/** @param {Stroke[]} strokes @param {import("./poses.js").Pose} pose */
export const moved = (strokes, pose) =>
  strokes.map((stroke) => stroke.map((point) => apply(pose, point)));

/** To whole units, which keeps links short. @param {Stroke[]} strokes */
export const rounded = (strokes) =>
  strokes.map((stroke) => stroke.map((point) => point.map((value) => Math.round(value) || 0)));

/** @param {Stroke[]} strokes */
export function boundsOf(strokes) {
  const points = strokes.flat();
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [low, high] = [Math.min, Math.max].map((end) => [end(...xs), end(...ys)]);
  const [extent, centre] = [
    low.map((value, axis) => high[axis] - value),
    low.map((value, axis) => (high[axis] + value) / 2),
  ];
  return { low, high, extent, centre };
}

/** Points at even steps along a stroke, with both ends. @param {Stroke} stroke */
export function resampled(stroke, count = SAMPLES) {
  const along = [0];
  for (let n = 1; n < stroke.length; n++) along.push(along[n - 1] + gap(stroke[n - 1], stroke[n]));
  let n = 0;
  return range(count).map((step) => {
    const wanted = (along[along.length - 1] * step) / (count - 1);
    while (n < stroke.length - 2 && along[n + 1] < wanted) n++;
    const [from, to = from] = [stroke[n], stroke[n + 1]];
    const share = (wanted - along[n]) / (along[n + 1] - along[n]) || 0;
    return from.map((value, axis) => value + share * (to[axis] - value));
  });
}

/** How wide the points are in their narrowest direction and in their widest. @param {Stroke} points */
export function widthsOf(points) {
  const widths = range(24).map((n) => {
    const [cos, sin] = [Math.cos((n * Math.PI) / 24), Math.sin((n * Math.PI) / 24)];
    const along = points.map(([x, y]) => x * cos + y * sin);
    return Math.max(...along) - Math.min(...along);
  });
  return { narrowest: Math.min(...widths), widest: Math.max(...widths) };
}

/**
 * Strokes that touch make a mark, and its size is a guess at that of the digits in it. They are at
 * least as large as its largest stroke and as its narrowest width. A mark that is longer than that
 * may be one digit, such as an 8 of two rings, or several that touch, so the guess lies between.
 * @param {Stroke[]} strokes @returns {{indices: number[], size: number}[]}
 */
export function marksOf(strokes) {
  const samples = strokes.map((stroke) => resampled(stroke));
  const sizes = samples.map((points) => widthsOf(points).widest);
  /** @param {number} m @param {number} n */
  function touch(m, n) {
    const reach = TOUCHING * Math.max(sizes[m], sizes[n]);
    if (gap(samples[m][0], samples[n][0]) > sizes[m] + sizes[n] + reach) return false;
    return samples[m].some((one) => samples[n].some((other) => gap(one, other) <= reach));
  }
  /** @type {number[][]} */
  let marks = [];
  for (const n of strokes.keys()) {
    const joined = marks.filter((mark) => mark.some((m) => touch(m, n)));
    marks = [...marks.filter((mark) => !joined.includes(mark)), [...joined.flat(), n]];
  }
  return marks.map((indices) => {
    const { narrowest, widest } = widthsOf(indices.flatMap((n) => samples[n]));
    const least = Math.max(narrowest, ...indices.map((n) => sizes[n]));
    return { indices, size: least ** 0.7 * Math.min(widest, 2 * least) ** 0.3 };
  });
}

/** @param {import("./poses.js").Pose} point @param {number[]} from @param {number[]} to */
export function distanceToSegment(point, from, to) {
  const [dx, dy, px, py] = [
    to[0] - from[0],
    to[1] - from[1],
    point[0] - from[0],
    point[1] - from[1],
  ];
  const share = Math.min(Math.max((px * dx + py * dy) / (dx * dx + dy * dy) || 0, 0), 1);
  return Math.sqrt((px - share * dx) ** 2 + (py - share * dy) ** 2);
}

/** @param {Stroke[]} strokes @param {import("./poses.js").Pose} point */
export function nearestStroke(strokes, point) {
  let nearest = { index: -1, distance: Number.POSITIVE_INFINITY };
  for (const [index, stroke] of strokes.entries())
    for (let n = 0; n < stroke.length; n++) {
      const distance = distanceToSegment(point, stroke[n], stroke[n + 1] ?? stroke[n]);
      if (distance < nearest.distance) nearest = { index, distance };
    }
  return nearest;
}
