// @ts-check
// Small images, shown pixel for pixel.

import { imageOf } from "../maths/image.js";
import { placeOf } from "../maths/trace.js";
import { classes, h, useEffect, useRef } from "./h.js";

/**
 * @typedef {import("../maths/image.js").Image} Image
 * @typedef {Image | string | null | undefined} Pixels  A string is a sample's, as a view holds it.
 */

/** One pixel of the canvas for each of the image. Nothing clears it.
 * @param {HTMLCanvasElement} canvas @param {Pixels} pixels */
export function paint(canvas, pixels) {
  const image = typeof pixels === "string" ? imageOf(pixels) : pixels;
  const { width, height } = image ?? { width: 1, height: 1 };
  // Even setting the same size would lay the page out again.
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const painted = new ImageData(width, height);
  const [{ data }, area] = [painted, width * height];
  const apart = image?.channels === 3 ? area : 0;
  for (let at = 0; image && at < area; at++) {
    for (let channel = 0; channel < 3; channel++)
      data[4 * at + channel] = image.data[channel * apart + at];
    data[4 * at + 3] = 255;
  }
  // Kept in memory, it is painted with the page. Otherwise each is a layer to be composited.
  canvas.getContext("2d", { willReadFrequently: true })?.putImageData(painted, 0, 0);
  return canvas;
}

/** With no `label`, the text beside the image must say it all.
 * @param {{image: Pixels, label?: string, class?: string, style?: string, testid?: string}} props */
export function Picture({ image, label, class: kind, ...attributes }) {
  const ref = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => void (ref.current && paint(ref.current, image)), [image]);
  const role = label ? { role: "img", "aria-label": label } : { "aria-hidden": true };
  return h("canvas", { ref, class: classes("pixels", kind), ...role, ...attributes });
}

/** A picture above its caption. @param {Pixels} image @param {string} label @param {string} [testid] */
export const captioned = (image, label, testid) =>
  h(
    "figure",
    { class: "captioned" },
    h(Picture, { image, label, testid }),
    h("figcaption", {}, label),
  );

/** A trace's input, with one voter's window outlined.
 * @param {import("../maths/trace.js").Trace | null} trace @param {number | null} i @param {string} label */
export function windowed(trace, i, label) {
  const { image, windows } = trace ?? {};
  function outline() {
    if (!image || !windows || i === null) return null;
    const [{ top, left }, { size }] = [placeOf(windows, i), windows];
    const [x, y] = [100 / image.width, 100 / image.height];
    const style = `top:${top * y}%;left:${left * x}%;width:${size * x}%;height:${size * y}%`;
    return h("div", { class: "window", testid: "window", style });
  }
  return h("div", { class: "windowed" }, h(Picture, { image, label }), outline());
}
