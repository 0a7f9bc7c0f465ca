// @ts-check
// A plot with axes, in SVG. The screen and a saved file are drawn by the same function.

import { range } from "../maths/numbers.js";
import { attr, patch, svg } from "./h.js";
import { fixed } from "../maths/format.js";
import { same } from "../maths/same.js";
import { saveDrawing } from "./downloads.js";
import { framed } from "./figure.js";

/**
 * @typedef {import("../state/lab.js").Lab} Lab
 * @typedef {import("./h.js").Child} Child
 * @typedef {import("./figure.js").Size} Size
 * @typedef {Size & {left: number, top: number}} Box
 *
 * @typedef {object} Axis
 * @property {number[]} range  Left to right, or bottom to top.
 * @property {string} [title]  A key under `figures.axes`.
 * @property {[number, string][]} [ticks]  By default round numbers, with grid lines.
 *
 * @typedef {object} Frame  From values to pixels.
 * @property {(value: number) => number} x
 * @property {(value: number) => number} y
 * @property {(value: number) => number} right  Along the axis on the right.
 * @property {Box} box
 * @property {boolean} isFile
 *
 * @typedef {object} Layout
 * @property {Axis} x
 * @property {Axis} y
 * @property {Axis} [right]
 * @property {number} [rightMargin]
 * @property {boolean} [square]  A unit is as long across as it is up.
 * @property {[string, string][]} [legend]  Colours and their labels.
 *
 * @typedef {import("./figure.js").Heading & Layout & {caption?: string, note?: string,
 *   draw: (frame: Frame) => Child[]}} Plot
 *   `caption` says in a file what the page around the plot says on screen.
 */

const FILE = { width: 900, height: 540, head: 56 };
const LETTER = 6.2; // pixels, about
const LONGEST_LABEL = 12;

/** Catalogue text for SVG, which has no sub or i elements.
 * @param {Node} parent @returns {Child[]} */
export function spans(parent) {
  return [...parent.childNodes].flatMap((node) => {
    if (!(node instanceof Element)) return /** @type {Child[]} */ ([node.textContent]);
    const look = {
      "font-style": node.localName === "i" && "italic",
      "data-term": node.getAttribute("data-term"),
    };
    if (node.localName !== "sub") return [svg("tspan", look, spans(node))];
    const lowered = svg("tspan", { dy: 3, "font-size": "80%" }, spans(node));
    return [lowered, svg("tspan", { dy: -3 }, "\u200b")];
  });
}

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

/** The axes, and the frame that they make. @param {Lab} lab @param {Layout} layout @param {Size} size */
function axes({ colours, text }, { x, y, right, rightMargin, square, legend }, size) {
  const letters = Math.max(...(y.ticks ?? [[0, "0.00"]]).map(([, label]) => label.length), 0);
  const left = (y.title ? 20 : 4) + LETTER * Math.min(letters, LONGEST_LABEL) + 4;
  const [top, bottom] = [legend ? 24 : 6, x.title ? 32 : x.ticks?.length === 0 ? 6 : 18];
  const width = size.width - left - (rightMargin ?? (right ? 48 : 12));
  const box = { left, top, width, height: Math.max(size.height - top - bottom, 1) };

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

  /** @type {(x: number, y: number, anchor: string, words: Child | Child[], more?: object) => Child} */
  const label = (x, y, anchor, words, more) =>
    svg("text", { x, y, "text-anchor": anchor, ...more }, words);
  const rule = (/** @type {string} */ d, stroke = colours.neutral) => svg("path", { d, stroke });
  /** @param {Axis | undefined} axis @param {number} at @param {number} turn */
  function title(axis, at, turn) {
    const [cx, cy] = turn ? [at, top + box.height / 2] : [left + width / 2, at];
    const words = axis?.title && spans(text.rich(`figures.axes.${axis.title}`));
    return words && label(cx, cy, "middle", words, { transform: `rotate(${turn} ${cx} ${cy})` });
  }
  const short = (/** @type {string} */ words) =>
    words.length > LONGEST_LABEL ? `${[...words].slice(0, LONGEST_LABEL - 1).join("")}…` : words;

  let pen = left;
  const key = legend?.flatMap(([colour, words]) => {
    const start = pen;
    pen += 26 + LETTER * [...words].reduce((sum, letter) => sum + (letter > "\u2e7f" ? 2 : 1), 0);
    const swatch = svg("rect", { x: start, y: 5, width: 10, height: 10, rx: 2, fill: colour });
    return [swatch, label(start + 14, 14, "start", words)];
  });
  const marks = [
    ...(x.ticks ?? roundTicks(across, width)).flatMap(([value, words]) => [
      !x.ticks && rule(`M${frame.x(value)} ${top}V${floor}`, value ? undefined : colours.border),
      label(frame.x(value), floor + 13, "middle", words, { class: "xtick" }),
    ]),
    ...(y.ticks ?? roundTicks(up, box.height)).flatMap(([value, words]) => [
      !y.ticks && rule(`M${left} ${frame.y(value)}h${width}`, value ? undefined : colours.border),
      label(left - 4, frame.y(value) + 4, "end", short(words)),
    ]),
    ...(right ? roundTicks(right.range, box.height) : []).map(([value, words]) =>
      label(left + width + 5, frame.right(value) + 4, "start", words),
    ),
    title(x, floor + 27, 0),
    title(y, 11, -90),
    title(right, size.width - 5, -90),
    ...(key ?? []),
  ];
  return { frame, marks };
}

/** A plot's axes and marks, for a place in a larger file.
 * @param {Lab} lab @param {Plot} figure @param {Size} size */
export function drawPlot(lab, figure, size) {
  const { frame, marks } = axes(lab, figure, size);
  const drawing = svg("g", {}, marks, figure.draw({ ...frame, isFile: true }));
  // These are there only to be pointed at, and SVG 1.1 has no such colour.
  for (const target of drawing.querySelectorAll('path[stroke="transparent"]')) target.remove();
  return drawing;
}

/**
 * @param {Lab} lab @param {string} testid
 * @param {{beneath?: Element[], savable?: boolean}} [options]  The first beneath takes the test id.
 */
export function plot(lab, testid, { beneath = [], savable = true } = {}) {
  const { colours } = lab;
  const type = { fill: colours.muted, "font-size": 11.5, "font-family": "Source Sans, sans-serif" };
  const [backdrop, marks] = [svg("g"), svg("g")];
  const drawing = svg("svg", { class: "plot", ...type }, backdrop, marks);
  attr(beneath[0] ?? drawing, { testid });
  /** @type {(ReturnType<typeof axes> & {of: object}) | null} */
  let laidOut = null;

  /** @param {Plot} figure @param {Frame} frame */
  function contents({ draw, note }, frame) {
    const { left, top, width, height } = frame.box;
    const middle = { x: left + width / 2, y: top + height / 2 + 4, "text-anchor": "middle" };
    // The cells beneath may be of any colour.
    const halo = {
      stroke: lab.colours.neutral,
      "stroke-width": 5,
      "stroke-linejoin": "round",
      "paint-order": "stroke",
    };
    const words =
      note && svg("text", { class: "remark", "font-size": 13, ...middle, ...halo }, note);
    return [...draw(frame), words || null];
  }

  /** @param {Plot} figure @param {Size} size */
  function render(figure, size) {
    const { x, y, right, rightMargin, square, legend } = figure;
    const of = { x, y, right, rightMargin, square, legend, size };
    if (!laidOut || !same(laidOut.of, of)) {
      laidOut = { of, ...axes(lab, figure, size) };
      patch(backdrop, laidOut.marks);
    }
    patch(marks, contents(figure, { ...laidOut.frame, isFile: false }));
  }

  /** @param {Plot} figure @param {HTMLElement} title @param {string} format */
  function save(figure, title, format) {
    const { width, height, head } = FILE;
    const { frame, marks } = axes(lab, figure, { width: width - 32, height: height - head - 12 });
    const file = svg(
      "svg",
      { width, height, viewBox: `0 0 ${width} ${height}`, ...type },
      svg("rect", { width, height, fill: colours.card }),
      svg("text", { x: 16, y: 26, "font-size": 17, fill: colours.text }, spans(title)),
      svg("text", { x: 16, y: 45, "font-size": 13 }, figure.caption),
      svg(
        "g",
        { transform: `translate(16 ${head})` },
        marks,
        contents(figure, { ...frame, isFile: true }),
      ),
    );
    return saveDrawing(file, figure.name, format);
  }

  return framed(lab, testid, [...beneath, drawing], render, savable ? save : null);
}
