// @ts-check
// A plot with axes, in SVG, under its title.

import { fixed } from "../maths/format.js";
import { range } from "../maths/numbers.js";
import { classes, h, useLab, useLast, useMemo, useSize } from "./h.js";

/**
 * @typedef {import("./h.js").Lab} Lab
 * @typedef {import("./h.js").Children} Children
 * @typedef {{width: number, height: number}} Size
 * @typedef {{name: string, values?: Record<string, string | number>}} Heading
 *   Its words are `figures.NAME.title` and, if there is one, `figures.NAME.hint`.
 * @typedef {Size & {left: number, top: number}} Box
 *
 * @typedef {object} Axis
 * @property {number[]} range  Left to right, or bottom to top.
 * @property {string} [title]  A key under `figures.axes`.
 * @property {[number, string][]} [ticks]  By default round numbers, with grid lines.
 * @property {"%"} [unit]  For the vertical axis: its round numbers are written as percentages.
 *
 * @typedef {object} Frame  From values to pixels.
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 * @property {(value: number) => number} right  Along the axis on the right.
 * @property {Box} box
 *
 * @typedef {object} Layout
 * @property {Axis} x
 * @property {Axis} y
 * @property {Axis} [right]
 * @property {number} [rightMargin]
 * @property {boolean | "tight"} [square]  A unit is as long across as it is up. The axes grow to
 *   make it so, unless they are tight: then the plot shrinks.
 * @property {[string, string][]} [legend]  Colours and their labels.
 *
 * @typedef {Heading & Layout & {note?: string, draw: (frame: Frame) => Children,
 *   beneath?: (frame: Frame) => Children}} Figure
 *   `note` is written across the plot, and `beneath` is HTML that lies under it.
 */

const LETTER = 6.2; // pixels, about
const LONGEST_LABEL = 12;

/** A tick for each class, or for every few. @param {string[]} names @returns {[number, string][]} */
export const classTicks = (names) =>
  names.flatMap((name, j) => (j % Math.ceil(names.length / 12) ? [] : [[j, name]]));

/** From the lowest to the highest with a margin, and always through 0. @param {number[]} values */
export function extent(values, margin = 0.05) {
  const finite = values.filter(Number.isFinite);
  const [low, high] = [Math.min(0, ...finite), Math.max(1e-3, ...finite)];
  return [low && low - margin * (high - low), high + margin * (high - low)];
}

/** @param {number[]} ends @param {number} pixels @returns {[number, string][]} */
function roundTicks(ends, pixels) {
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const least = ((high - low) * 45) / Math.max(pixels, 90);
  const power = Math.floor(Math.log10(least));
  const step = ([1, 2, 5].find((each) => each * 10 ** power >= least) ?? 10) * 10 ** power;
  const [first, digits] = [Math.ceil(low / step), Math.max(0, Math.ceil(-Math.log10(step) - 1e-9))];
  const values = range(Math.floor(high / step + 1e-9) - first + 1).map((n) => (first + n) * step);
  return values.map((value) => [value, fixed(value, Math.min(digits, 8))]);
}

/** @param {number} share */
const percentage = (share) => `${Number((100 * share).toPrecision(4))}%`;

/** The axes, and the frame that they make. @param {Lab} lab @param {Layout} layout @param {Size} size */
function axes({ colours, text }, { x, y, right, rightMargin, square, legend }, size) {
  const letters = Math.max(...(y.ticks ?? [[0, "0.00"]]).map(([, label]) => label.length), 0);
  const left = (y.title ? 20 : 4) + LETTER * Math.min(letters, LONGEST_LABEL) + 4;
  const [top, bottom] = [legend ? 24 : 6, x.title ? 32 : x.ticks?.length === 0 ? 6 : 18];
  let width = size.width - left - (rightMargin ?? (right ? 48 : 12));
  let height = Math.max(size.height - top - bottom, 1);
  if (square === "tight") {
    const aspect = Math.abs((x.range[1] - x.range[0]) / (y.range[1] - y.range[0]));
    [width, height] = [Math.min(width, aspect * height), Math.min(height, width / aspect)];
  }
  const box = { left, top, width, height };

  let [across, up] = [x.range, y.range];
  if (square) {
    const unit = Math.max(
      Math.abs(across[1] - across[0]) / width,
      Math.abs(up[1] - up[0]) / box.height,
    );
    const [middle, half] = [
      (up[0] + up[1]) / 2,
      (Math.sign(up[1] - up[0]) * unit * box.height) / 2,
    ];
    [across, up] = [
      [across[0], across[0] + unit * width],
      [middle - half, middle + half],
    ];
  }
  /** @type {(ends: number[], start: number, length: number) => (value: number) => number} */
  const scale =
    ([from, to], start, length) =>
    (value) =>
      Math.round(100 * (start + (length * (value - from)) / (to - from))) / 100 || 0;
  const floor = top + box.height;
  const frame = {
    x: scale(across, left, width),
    y: scale(up, floor, -box.height),
    right: scale(right?.range ?? up, floor, -box.height),
    box,
  };

  /** @type {(x: number, y: number, anchor: string, words: Children, more?: object) => Children} */
  const label = (x, y, anchor, words, more) =>
    h("text", { x, y, "text-anchor": anchor, ...more }, words);
  const rule = (/** @type {string} */ d, stroke = colours.neutral) => h("path", { d, stroke });
  /** @param {Axis | undefined} axis @param {number} at @param {number} turn */
  function title(axis, at, turn) {
    const [cx, cy] = turn ? [at, top + box.height / 2] : [left + width / 2, at];
    const words = axis?.title && text.spans(`figures.axes.${axis.title}`);
    return words && label(cx, cy, "middle", words, { transform: `rotate(${turn} ${cx} ${cy})` });
  }
  const short = (/** @type {string} */ words) =>
    words.length > LONGEST_LABEL ? `${[...words].slice(0, LONGEST_LABEL - 1).join("")}…` : words;

  let pen = left;
  const key = legend?.flatMap(([colour, words]) => {
    const start = pen;
    pen += 26 + LETTER * [...words].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 2 : 1), 0);
    const swatch = h("rect", { x: start, y: 5, width: 10, height: 10, rx: 2, fill: colour });
    return [swatch, label(start + 14, 14, "start", words)];
  });
  const marks = [
    ...(x.ticks ?? roundTicks(across, width)).flatMap(([value, words]) => [
      !x.ticks && rule(`M${frame.x(value)} ${top}V${floor}`, value ? undefined : colours.border),
      label(frame.x(value), floor + 13, "middle", words, { class: "xtick" }),
    ]),
    ...(y.ticks ?? roundTicks(up, box.height)).flatMap(([value, words]) => [
      !y.ticks && rule(`M${left} ${frame.y(value)}h${width}`, value ? undefined : colours.border),
      label(left - 4, frame.y(value) + 4, "end", y.unit ? percentage(value) : short(words)),
    ]),
    ...(right ? roundTicks(right.range, box.height) : []).map(([value, words]) =>
      label(left + width + 5, frame.right(value) + 4, "start", words),
    ),
    title(x, floor + 27, 0),
    title(y, 11, -90),
    title(right, size.width - 5, -90),
    ...(key ?? []),
  ];
  return { frame, marks: h("g", {}, marks) };
}

/** A title and a hint around any chart. With no heading it is blank, and keeps its last words.
 * @param {{heading: Heading | null | undefined, frame: import("preact").Ref<HTMLElement>,
 *   class?: string, children?: Children}} props */
export function Titled({ heading, frame, class: kind, children }) {
  const { t, rich, text } = useLab();
  const { name, values } = useLast(heading) ?? {};
  const [title, hint] = [`figures.${name}.title`, `figures.${name}.hint`];
  const role = { role: "img", "aria-label": name && t(title, values), "aria-hidden": !heading };
  return h(
    "figure",
    { class: classes("chart", kind, !heading && "blank") },
    h("h3", {}, name ? rich(title, values) : "\u00a0"),
    h("div", { ref: frame, class: "plot-frame", ...role }, children),
    text.has(hint) && h("p", { class: "note" }, rich(hint, values)),
  );
}

/** @param {{figure: Figure | null | undefined, testid?: string, class?: string}} props */
export function Plot({ figure, testid, class: kind }) {
  const lab = useLab();
  const [ref, size] = useSize();
  const { x, y, right, rightMargin, square, legend } = figure ?? {};
  // The axes rarely change, and Preact passes over elements that it has seen before.
  const laidOut = useMemo(
    () => (figure && size.width ? axes(lab, figure, size) : null),
    [JSON.stringify([x, y, right, rightMargin, square, legend, size])],
  );

  /** @param {string} words @param {Frame} frame */
  function remark(words, { box: { left, top, width, height } }) {
    const middle = { x: left + width / 2, y: top + height / 2 + 4, "text-anchor": "middle" };
    return h("text", { class: "remark", ...middle }, words);
  }
  const drawn = figure &&
    laidOut && [
      laidOut.marks,
      h("g", {}, figure.draw(laidOut.frame)),
      figure.note && remark(figure.note, laidOut.frame),
    ];
  return h(
    Titled,
    { heading: figure, frame: ref, class: kind },
    laidOut && figure?.beneath?.(laidOut.frame),
    h("svg", { class: "plot", testid }, drawn),
  );
}
