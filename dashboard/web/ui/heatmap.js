// @ts-check
// The one heatmap. Its cells go on a canvas for speed, and into a saved file as rectangles.

import { range } from "../maths/numbers.js";
import { h, svg } from "./h.js";
import { fixed } from "../maths/format.js";
import { diverging } from "./colours.js";
import { paintCells } from "./picture.js";
import { rectangle } from "./marks.js";
import { plot } from "./plot.js";

/**
 * @typedef {import("./plot.js").Frame} Frame
 * @typedef {Omit<import("./plot.js").Axis, "range"> & {count: number}} Side
 * @typedef {{column: number, row: number}} Cell
 *
 * @typedef {import("./figure.js").Heading & {caption?: string, note?: string} & {
 *   columns: Side, rows: Side, value: (column: number, row: number) => number,
 *   scale: import("./colours.js").Scale, marked?: Cell | null, fades?: boolean,
 *   square?: boolean, over?: (frame: Frame) => SVGElement[]}} Heatmap
 *   `square` keeps the cells square, and `over` draws on top of them.
 */

const THINNEST = 2; // pixels for a column
const FADE = { duration: 450, easing: "ease-out" }; // as the home page's links

/**
 * Where columns are too many to see, neighbours share a cell and the strongest of them shows.
 * @param {Heatmap} map @param {number} pixels @returns {number[][]}  Columns, by row and then cell.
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

/**
 * @param {import("../state/lab.js").Lab} lab @param {string} testid
 * @param {{point: (cell: Cell | null, event: MouseEvent) => void, pick?: (cell: Cell) => void,
 *   savable?: boolean}} options
 */
export function heatmap(lab, testid, { point, pick, savable }) {
  const { colours } = lab;
  const toColour = diverging(colours);
  const [canvas, before] = [
    h("canvas", { class: "cells" }),
    h("canvas", { class: "cells before" }),
  ];
  const figure = plot(lab, testid, { beneath: [canvas, before], savable });
  figure.element.classList.add("heatmap");
  /** @type {number[][]} */
  let shown = [];
  let screenWidth = Infinity;

  /** @param {MouseEvent} event @returns {Cell} */
  function cellAt({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    /** @type {(part: number, count: number) => number} */
    const index = (part, count) => Math.min(Math.max(Math.floor(part * count), 0), count - 1);
    const row = index((clientY - top) / height, shown.length);
    return { row, column: shown[row][index((clientX - left) / width, shown[row].length)] };
  }
  for (const kind of /** @type {const} */ (["pointermove", "pointerdown"]))
    canvas.addEventListener(kind, (event) => point(cellAt(event), event));
  canvas.addEventListener("mouseleave", (event) => point(null, event));
  canvas.addEventListener("click", (event) => pick?.(cellAt(event)));

  /** @param {Heatmap} map @param {Frame} frame */
  function draw(map, frame) {
    const { value, scale, marked } = map;
    const { x, y } = frame;
    const [left, top] = [x(-0.5), y(-0.5)];
    const [width, height] = [x(map.columns.count - 0.5) - left, y(map.rows.count - 0.5) - top];
    const box = map.square ? { left, top, width, height } : frame.box;
    if (!frame.isFile) screenWidth = box.width;
    // A file groups the columns as the screen does, or other neighbours would hide other values.
    const columns = strongestColumns(map, Math.min(box.width, screenWidth));
    const colourAt = (/** @type {number} */ cell, /** @type {number} */ row) =>
      toColour((value(columns[row][cell], row) - scale.centre) / scale.reach);
    const edge = (/** @type {number} */ cell) => box.left + (cell * box.width) / columns[0].length;
    const cells = (frame.isFile ? columns : []).flatMap((inRow, row) =>
      inRow.map((_, cell) =>
        rectangle([edge(cell), y(row - 0.5)], [edge(cell + 1), y(row + 0.5)], {
          fill: `rgb(${colourAt(cell, row)})`,
          "shape-rendering": "crispEdges",
        }),
      ),
    );
    if (!frame.isFile) {
      if (map.fades) fadeOut();
      shown = columns;
      paintCells(canvas, columns[0].length, columns.length, colourAt);
      const style = Object.entries(box)
        .map(([side, pixels]) => `${side}:${pixels}px`)
        .join(";");
      for (const each of [canvas, before])
        if (each.getAttribute("style") !== style) each.setAttribute("style", style);
    }
    // The outline keeps its distance from a thin cell, or it would hide it.
    const half = Math.max((x(1) - x(0)) / 2, 5);
    const outline =
      marked &&
      rectangle(
        [x(marked.column) - half, y(marked.row - 0.5) - 1],
        [x(marked.column) + half, y(marked.row + 0.5) + 1],
        {
          fill: "none",
          stroke: colours.text,
          "stroke-width": 1.5,
        },
      );
    return [
      ...cells,
      outline || null,
      ...(map.over?.(frame) ?? []),
      ...colourBar(scale, { ...frame, box }),
    ];
  }

  function fadeOut() {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    Object.assign(before, { width: canvas.width, height: canvas.height });
    before.getContext("2d")?.drawImage(canvas, 0, 0);
    before.animate({ opacity: [1, 0] }, FADE);
  }

  /** @param {import("./colours.js").Scale} scale @param {Frame} frame */
  function colourBar({ centre, reach, low, high }, { box }) {
    const [left, id] = [box.left + box.width + 6, `${testid}-${lab.id}`];
    const down = (/** @type {number} */ value) => (high - value) / (high - low);
    const values = [1, 0.5, 0.2, 0.05, 0, -0.05, -0.2, -0.5, -1].map((part) =>
      Math.max(centre + part * reach, low),
    );
    const stops = values.map((value) =>
      svg("stop", {
        offset: down(value),
        "stop-color": `rgb(${toColour((value - centre) / reach)})`,
      }),
    );
    const isCrowded = (1 - down(centre)) * box.height < 11;
    return [
      svg("linearGradient", { id, x2: 0, y2: 1 }, stops),
      svg("rect", { x: left, y: box.top, width: 8, height: box.height, fill: `url(#${id})` }),
      ...(isCrowded ? [high, centre] : [high, centre, low]).map((value) =>
        svg(
          "text",
          { x: left + 11, y: box.top + 4 + down(value) * box.height },
          fixed(value, reach < 100 ? 2 : 0),
        ),
      ),
    ];
  }

  /** @param {Heatmap | null | undefined} map */
  const show = (map) =>
    figure.show(
      map && {
        ...map,
        x: {
          title: map.columns.title,
          ticks: map.columns.ticks ?? [],
          range: [-0.5, map.columns.count - 0.5],
        },
        y: {
          title: map.rows.title,
          ticks: map.rows.ticks ?? [],
          range: [map.rows.count - 0.5, -0.5],
        },
        rightMargin: 48,
        draw: (frame) => draw(map, frame),
      },
    );
  return { ...figure, show };
}
