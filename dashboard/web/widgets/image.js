// @ts-check
// Small images, shown pixel for pixel.

import { h } from "../shell/dom.js";

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
}

const grey = (/** @type {number} */ byte) => [byte, byte, byte];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string | null | undefined} pixels  A square of bytes in base 64; nothing clears it.
 * @param {(byte: number) => number[]} [toColour]
 */
export function paint(canvas, pixels, toColour = grey) {
  const bytes = bytesOf(pixels ?? "");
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
  for (let at = 0; colourAt && at < width * height; at++) {
    image.data.set(colourAt(at % width, Math.floor(at / width)), 4 * at);
    image.data[4 * at + 3] = 255;
  }
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas;
}

/**
 * @param {string} label  Empty if the text beside the image says it all.
 * @param {string | null} [pixels] @param {string} [testid]
 */
export function picture(label, pixels, testid) {
  const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return paint(h("canvas", { class: "pixels", testid, ...role }), pixels);
}

/** A picture above its caption. @param {string} caption @param {string} [testid] */
export function captioned(caption, testid) {
  const canvas = picture(caption, null, testid);
  const element = h("figure", { class: "captioned" }, canvas, h("figcaption", {}, caption));
  /** @param {string | null | undefined} pixels @param {(byte: number) => number[]} [toColour] */
  const show = (pixels, toColour) => paint(canvas, pixels, toColour);
  return { element, show };
}

/** An image with one primary capsule's window outlined. @param {string} label */
export function windowed(label) {
  const canvas = picture(label);
  const outline = h("div", { class: "window", hidden: true, testid: "window" });
  const element = h("div", { class: "windowed" }, canvas, outline);
  /** @param {{top: number, left: number} | null} place @param {number} side @param {number} size */
  function mark(place, side, size) {
    outline.hidden = !place;
    if (!place) return;
    const part = (/** @type {number} */ length) => `${(100 * length) / size}%`;
    const box = {
      top: part(place.top),
      left: part(place.left),
      width: part(side),
      height: part(side),
    };
    Object.assign(outline.style, box);
  }
  return {
    element,
    mark,
    show: (/** @type {string | undefined} */ pixels) => paint(canvas, pixels),
  };
}
