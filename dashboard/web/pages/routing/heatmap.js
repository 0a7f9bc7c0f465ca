// @ts-check
// A heatmap of b or c. It comes as a Plotly figure, and is saved as one, but is drawn here: Plotly
// is too slow for stepping, and drops columns when there are more of them than pixels.

import { colour } from "../../shell/context.js";
import { clamp, h, range } from "../../shell/dom.js";
import { fixed, rich } from "../../shell/text.js";
import { divergingScale } from "../../widgets/colours.js";
import { framed } from "../../widgets/figure.js";
import { hideTooltip, showTooltip } from "../../widgets/tooltip.js";
import { pick } from "./scene.js";

/** @typedef {{left: number, top: number, width: number, height: number}} Box */

const THINNEST = 2; // pixels for a column; where they overlap, the stronger value lies on top

/** @param {string} testid */
export function heatmap(testid) {
  const canvas = h("canvas", { class: "plot", testid });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const toColour = divergingScale();
  const [text, muted] = [colour("text"), colour("muted")];
  /** @type {{trace: any, name: string, box: Box} | null} */
  let shown = null;

  /** @param {import("../../widgets/figure.js").Figure} figure
   * @param {import("../../widgets/figure.js").Size} size */
  function render({ data: [trace], layout }, size) {
    canvas.width = size.width * devicePixelRatio;
    canvas.height = size.height * devicePixelRatio;
    Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { font: '11px "Source Sans", sans-serif', textBaseline: "middle" });

    /** @type {{names: string[], centre: number}} */
    const { names, centre } = trace.meta;
    const left = 22 + Math.min(Math.max(...names.map((name) => pen.measureText(name).width)), 70);
    const box = { left, top: 4, width: size.width - left - 48, height: size.height - 34 };
    const strength = (/** @type {number} */ value) => (value - centre) / (trace.zmax - centre);
    const fillOf = (/** @type {number} */ value) => `rgb(${toColour(strength(value))})`;
    shown = { trace, name: layout.meta.name, box };

    drawCells(pen, trace, box, fillOf);
    drawScale(pen, trace, box, fillOf, muted);
    pen.fillStyle = muted;
    drawAxes(pen, layout, trace, box);
    const [across, down] = [box.width / trace.z[0].length, box.height / names.length];
    Object.assign(pen, { strokeStyle: text, lineWidth: 1.5 });
    for (const { x0, y0 } of layout.shapes) {
      const width = Math.max(across, 8);
      pen.strokeRect(
        left + (x0 + 1) * across - width / 2,
        box.top + (y0 + 0.5) * down,
        width,
        down,
      );
    }
    for (const note of layout.annotations)
      pen.fillText(note.text, left + box.width / 2, box.top + box.height / 2);
  }

  /** The cell under the pointer, or the strongest of those that share its pixels.
   * @param {MouseEvent} event */
  function cellAt({ offsetX, offsetY }) {
    if (!shown) return null;
    const { trace, box } = shown;
    const [x, y] = [(offsetX - box.left) / box.width, (offsetY - box.top) / box.height];
    if (x < 0 || x >= 1 || y < 0 || y >= 1) return null;
    const j = Math.floor(y * trace.z.length);
    /** @type {number[]} */
    const row = trace.z[j];
    const near = Math.floor((THINNEST * row.length) / box.width);
    const columns = range(2 * near + 1).map((n) =>
      clamp(Math.floor(x * row.length) + n - near, 0, row.length - 1),
    );
    const distance = (/** @type {number} */ column) => Math.abs(row[column] - trace.meta.centre);
    const [column] = columns.sort((a, b) => distance(b) - distance(a));
    return { i: trace.meta.voters[column], j, value: row[column] };
  }

  canvas.addEventListener("pointermove", (event) => {
    const cell = cellAt(event);
    if (!shown || !cell || !shown.trace.meta.computed) return hideTooltip();
    const values = { i: cell.i, j: shown.trace.meta.names[cell.j], value: fixed(cell.value, 4) };
    showTooltip(event.clientX, event.clientY, rich(`figures.hover.${shown.name}`, values));
  });
  canvas.addEventListener("pointerleave", hideTooltip);
  canvas.addEventListener("click", (event) => {
    const cell = cellAt(event);
    if (cell) pick([cell.i, cell.j]);
  });
  return framed(canvas, render, { hinted: false });
}

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Box} box
 * @param {(value: number) => string} fillOf */
function drawCells(pen, { z, zmax, meta: { centre } }, box, fillOf) {
  const [across, down] = [box.width / z[0].length, box.height / z.length];
  const faint = (zmax - centre) / 1000; // too close to the centre's colour to be worth painting
  pen.fillStyle = fillOf(centre);
  pen.fillRect(box.left, box.top, box.width, box.height);
  z.forEach((/** @type {number[]} */ row, /** @type {number} */ j) => {
    const [top, bottom] = [j, j + 1].map((edge) => Math.round(box.top + edge * down));
    const distance = (/** @type {number} */ column) => Math.abs(row[column] - centre);
    const columns = range(row.length).filter((column) => distance(column) > faint);
    for (const column of columns.sort((a, b) => distance(a) - distance(b))) {
      const [from, to] = [column, column + 1].map((edge) => Math.round(box.left + edge * across));
      pen.fillStyle = fillOf(row[column]);
      pen.fillRect(from, top, Math.max(to - from, THINNEST), bottom - top);
    }
  });
}

/** @param {CanvasRenderingContext2D} pen @param {any} trace @param {Box} box
 * @param {(value: number) => string} fillOf @param {string} ink */
function drawScale(pen, { zmin, zmax, meta: { centre } }, box, fillOf, ink) {
  const left = box.left + box.width + 8;
  for (const y of range(Math.round(box.height))) {
    pen.fillStyle = fillOf(zmax - ((zmax - zmin) * y) / box.height);
    pen.fillRect(left, box.top + y, 8, 1);
  }
  Object.assign(pen, { fillStyle: ink, textAlign: "left" });
  const crowded = (box.height * (centre - zmin)) / (zmax - zmin) < 10;
  for (const value of crowded ? [centre, zmax] : [zmin, centre, zmax]) {
    const y = box.top + (box.height * (zmax - value)) / (zmax - zmin);
    pen.fillText(fixed(value), left + 11, Math.max(y, 6), 29);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {any} layout @param {any} trace @param {Box} box */
function drawAxes(pen, { xaxis, yaxis }, { z, meta: { names } }, box) {
  const bottom = box.top + box.height;
  pen.textAlign = "right";
  for (let j = 0; j < names.length; j += yaxis.dtick) {
    pen.fillText(names[j], box.left - 4, box.top + ((j + 0.5) * box.height) / names.length, 70);
  }
  pen.textAlign = "center";
  xaxis.tickvals.forEach((/** @type {number} */ column, /** @type {number} */ n) => {
    const x = box.left + ((column + 0.5) * box.width) / z[0].length;
    pen.fillRect(x - 0.5, bottom, 1, 3);
    pen.fillText(xaxis.ticktext[n], x, bottom + 10);
  });
  pen.fillText(xaxis.title.text, box.left + box.width / 2, bottom + 23);
  pen.save();
  pen.rotate(-Math.PI / 2);
  pen.fillText(yaxis.title.text, -(box.top + box.height / 2), 7);
  pen.restore();
}
