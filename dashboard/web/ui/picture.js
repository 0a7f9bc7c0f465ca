// @ts-check
// Small images, shown pixel for pixel.

import { bytesOf } from "../backends/wire.js";
import { h } from "./h.js";
import { partOf, placeOf } from "../maths/trace.js";

/** @typedef {Uint8Array | string | null | undefined} Pixels  A square of bytes, or that in base 64. */

const grey = (/** @type {number} */ byte) => [byte, byte, byte];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Pixels} pixels  Nothing clears it.
 * @param {(byte: number) => number[]} [toColour]
 */
export function paint(canvas, pixels, toColour = grey) {
  const bytes = typeof pixels === "string" ? bytesOf(pixels) : (pixels ?? []);
  const side = Math.sqrt(bytes.length) || 1;
  return paintCells(
    canvas,
    side,
    side,
    bytes.length ? (x, y) => toColour(bytes[y * side + x]) : null,
  );
}

/**
 * One pixel of the canvas for each cell.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 * @param {((x: number, y: number) => number[]) | null} colourAt  Null clears the canvas.
 */
export function paintCells(canvas, width, height, colourAt) {
  // Even setting the same size would lay the page out again.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const image = new ImageData(width, height);
  const { data } = image;
  for (let at = 0; colourAt && at < width * height; at++) {
    const colour = colourAt(at % width, Math.floor(at / width));
    for (let channel = 0; channel < 4; channel++) data[4 * at + channel] = colour[channel] ?? 255;
  }
  // Kept in memory, it is painted with the page. Otherwise each is a layer to be composited.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {string} label  Empty if the text beside the image says it all.
 * @param {Pixels} [pixels] @param {string} [testid]
 */
export function picture(label, pixels, testid) {
  const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return paint(h("canvas", { class: "pixels", testid, ...role }), pixels);
}

/** A picture above its caption. @param {string} caption @param {string} [testid] */
export function captioned(caption, testid) {
  const canvas = picture(caption, null, testid);
  const element = h("figure", { class: "captioned" }, canvas, h("figcaption", {}, caption));
  /** @param {Pixels} pixels @param {(byte: number) => number[]} [toColour] */
  const show = (pixels, toColour) => paint(canvas, pixels, toColour);
  return { element, show };
}

/** An image with one voter's window outlined. @param {string} label */
export function windowed(label) {
  const canvas = picture(label);
  const outline = h("div", { class: "window", hidden: true, testid: "window" });
  const element = h("div", { class: "windowed" }, canvas, outline);
  /** @param {import("../maths/trace.js").Windows | null | undefined} windows @param {number | null} i */
  function mark(windows, i) {
    outline.hidden = !windows || i === null;
    if (!windows || i === null) return;
    const part = (/** @type {number} */ length) => `${(100 * length) / canvas.width}%`;
    const [{ top, left }, side] = [placeOf(windows, i), part(windows.size)];
    Object.assign(outline.style, { top: part(top), left: part(left), width: side, height: side });
  }
  return { element, mark, show: (/** @type {Pixels} */ pixels) => paint(canvas, pixels) };
}

/**
 * A voter's part in its place: its window is lit, and the rest of the digit is faint.
 * @param {HTMLCanvasElement} canvas @param {import("../maths/trace.js").Trace} trace
 * @param {number} i
 */
export function paintPart(canvas, trace, i) {
  const { image, windows } = trace;
  if (!image || !windows) return paint(canvas, null);
  const [side, seen] = [Math.sqrt(image.length), partOf(trace, i)];
  return paintCells(canvas, side, side, (x, y) => {
    const ink = seen(x, y);
    return grey(ink === null ? 0.25 * image[y * side + x] : 62 + 0.757 * ink);
  });
}
