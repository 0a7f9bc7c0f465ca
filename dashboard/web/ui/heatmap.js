// @ts-check
// The one heatmap. Its cells are on a canvas, since there may be thousands.

import { fixed } from "../maths/format.js";
import { colourImage } from "../maths/image.js";
import { clamp, range } from "../maths/numbers.js";
import { diverging } from "./colours.js";
import { h, useEffect, useLab, useMemo, useRef } from "./h.js";
import { rectangle } from "./marks.js";
import { paint } from "./picture.js";
import { Plot } from "./plot.js";

/**
 * @typedef {import("./plot.js").Frame} Frame
 * @typedef {Omit<import("./plot.js").Axis, "range"> & {count: number}} Side
 * @typedef {{column: number, row: number}} Cell
 *
 * @typedef {object} Cells
 * @property {Side} columns
 * @property {Side} rows
 * @property {(column: number, row: number) => number} value
 * @property {import("./colours.js").Scale} scale
 * @property {Cell | null} [marked]
 * @property {unknown} [of]  While this stays the same, new values fade in over the old.
 * @property {boolean} [square]  Keeps the cells square.
 * @property {string} [note]
 * @property {(frame: Frame) => import("./h.js").Children} [over]  Draws on top of the cells.
 *
 * @typedef {import("./plot.js").Heading & Cells} Grid
 * @typedef {{testid: string, point: (cell: Cell | null, event: MouseEvent) => void,
 *   pick?: (cell: Cell) => void}} Pointing
 */

const THINNEST = 2; // pixels for a column
const FADE = { duration: 450, easing: "ease-out" }; // as the home page's links

/**
 * Where columns are too many to see, neighbours share a cell and the strongest of them shows.
 * @param {Cells} grid @param {number} pixels @returns {number[][]}  Columns, by row and then cell.
 */
export function strongestColumns({ columns, rows, value, scale }, pixels) {
  const cells = Math.min(columns.count, Math.max(Math.floor(pixels / THINNEST), 1));
  const edge = (/** @type {number} */ cell) => Math.ceil((cell * columns.count) / cells);
  return range(rows.count).map((row) => {
    const strength = (/** @type {number} */ column) => Math.abs(value(column, row) - scale.centre);
    return range(cells).map((cell) => {
      let best = edge(cell);
      for (let column = best + 1; column < edge(cell + 1); column++)
        if (strength(column) > strength(best)) best = column;
      return best;
    });
  });
}

/** @param {Pointing & {grid: Grid | null | undefined, class?: string}} props */
export function Heatmap({ grid, class: kind = "", ...pointing }) {
  const lab = useLab();
  const toColour = useMemo(() => diverging(lab.colours), []);
  /** @param {Side} side @param {number[]} ends */
  const axis = ({ title, ticks = [] }, ends) => ({ title, ticks, range: ends });

  /** The outline keeps its distance from a thin cell, or it would hide it.
   * @param {Cell} cell @param {Frame} frame */
  function outline({ column, row }, { x, y }) {
    const half = Math.max((x(1) - x(0)) / 2, 5);
    const look = { fill: "none", stroke: lab.colours.text, "stroke-width": 1.5 };
    const from = [x(column) - half, y(row - 0.5) - 1];
    return rectangle(from, [x(column) + half, y(row + 0.5) + 1], look);
  }

  /** @type {import("./plot.js").Figure | null | undefined} */
  const figure = grid && {
    ...grid,
    x: axis(grid.columns, [-0.5, grid.columns.count - 0.5]),
    y: axis(grid.rows, [grid.rows.count - 0.5, -0.5]),
    square: grid.square && "tight",
    rightMargin: 48,
    beneath: ({ box }) => h(CellCanvas, { grid, box, toColour, ...pointing }),
    draw: (frame) => [
      grid.marked && outline(grid.marked, frame),
      grid.over?.(frame),
      colourBar(`${pointing.testid}-${lab.id}`, grid.scale, frame, toColour),
    ],
  };
  return h(Plot, { figure, class: `heatmap ${kind}` });
}

/** @param {Pointing & {grid: Cells, box: Frame["box"], toColour: (value: number) => number[]}} props */
function CellCanvas({ grid, box, toColour, testid, point, pick }) {
  const [canvas, before] = [0, 1].map(() => useRef(/** @type {any} */ (null)));
  const shown = useRef(/** @type {{of: unknown, data: Uint8Array} | null} */ (null));
  const { value, scale, of } = grid;
  const columns = strongestColumns(grid, box.width);
  useEffect(() => {
    const image = colourImage(columns[0].length, columns.length, (cell, row) =>
      toColour((value(columns[row][cell], row) - scale.centre) / scale.reach),
    );
    const last = shown.current;
    shown.current = { of, data: image.data };
    const isSame = (/** @type {number} */ level, /** @type {number} */ at) =>
      level === image.data[at];
    if (last?.data.length === image.data.length && last.data.every(isSame)) return;
    if (of && of === last?.of && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      paint(before.current, { ...image, data: last.data });
      before.current.animate({ opacity: [1, 0] }, FADE);
    }
    paint(canvas.current, image);
  });

  /** @param {MouseEvent} event @returns {Cell} */
  function cellAt({ offsetX, offsetY }) {
    /** @type {(part: number, count: number) => number} */
    const index = (part, count) => clamp(Math.floor(part * count), 0, count - 1);
    const row = index(offsetY / box.height, columns.length);
    return { row, column: columns[row][index(offsetX / box.width, columns[row].length)] };
  }
  const here = (/** @type {MouseEvent} */ event) => point(cellAt(event), event);
  const listeners = {
    onpointermove: here,
    onpointerdown: here,
    onmouseleave: (/** @type {MouseEvent} */ event) => point(null, event),
    onclick: (/** @type {MouseEvent} */ event) => pick?.(cellAt(event)),
  };
  const style = Object.entries(box).reduce((all, [side, at]) => `${all}${side}:${at}px;`, "");
  return [
    h("canvas", { ref: canvas, class: "cells", style, testid, ...listeners }),
    h("canvas", { ref: before, class: "cells before", style }),
  ];
}

/** @param {string} id @param {import("./colours.js").Scale} scale @param {Frame} frame
 * @param {(value: number) => number[]} toColour */
function colourBar(id, { centre, reach, low, high }, { box }, toColour) {
  const left = box.left + box.width + 6;
  const down = (/** @type {number} */ value) => (high - value) / (high - low);
  const stops = [1, 0.5, 0.2, 0.05, 0, -0.05, -0.2, -0.5, -1].map((part) => {
    const value = Math.max(centre + part * reach, low);
    const colour = toColour((value - centre) / reach);
    return h("stop", { offset: down(value), "stop-color": `rgb(${colour})` });
  });
  const isCrowded = (1 - down(centre)) * box.height < 11;
  const labels = (isCrowded ? [high, centre] : [high, centre, low]).map((value) => {
    const place = { x: left + 11, y: box.top + 4 + down(value) * box.height };
    return h("text", place, fixed(value, reach < 100 ? 2 : 0));
  });
  return [
    h("linearGradient", { id, x2: 0, y2: 1 }, stops),
    h("rect", { x: left, y: box.top, width: 8, height: box.height, fill: `url(#${id})` }),
    labels,
  ];
}
