// @ts-check

import { h } from "./h.js";

/** @param {string} name @param {BlobPart} content */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** XML cannot hold most control characters, and a user's class name can. @param {string} text */
export const forXml = (text) =>
  text.replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");

/** @param {SVGSVGElement} drawing */
const textOf = (drawing) => forXml(new XMLSerializer().serializeToString(drawing));

/** @param {SVGSVGElement} drawing @param {number} scale  Pixels for each of its units. */
export async function rasterize(drawing, scale) {
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(textOf(drawing))}` });
  await image.decode();
  const canvas = h("canvas", { width: scale * image.width, height: scale * image.height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return pen;
}

/** @param {SVGSVGElement} drawing @param {string} name @param {string} format  "svg" or "png". */
export async function saveDrawing(drawing, name, format) {
  if (format === "svg") return save(`${name}.svg`, textOf(drawing));
  (await rasterize(drawing, 2)).canvas.toBlob((png) => png && save(`${name}.png`, png));
}
