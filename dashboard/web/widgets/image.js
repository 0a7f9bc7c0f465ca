// @ts-check
// Small images, shown pixel for pixel.

import { h } from "../shell/dom.js";

/** @param {string} base64 */
export const bytesOf = (base64) => Uint8Array.from(atob(base64), (each) => each.charCodeAt(0));

const grey = (/** @type {number} */ byte) => [byte, byte, byte];

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string | null | undefined} pixels  A square of bytes in base 64; nothing clears it.
 * @param {(byte: number) => number[]} [toColour]
 */
export function paint(canvas, pixels, toColour = grey) {
  const bytes = bytesOf(pixels ?? "");
  const side = Math.sqrt(bytes.length) || 1;
  canvas.width = canvas.height = side;
  const image = new ImageData(side, side);
  bytes.forEach((byte, index) => {
    image.data.set(toColour(byte), 4 * index);
    image.data[4 * index + 3] = 255;
  });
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
