// @ts-check

import { h } from "../shell/dom.js";

/** @param {string} name @param {BlobPart} content */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** XML cannot hold most control characters, and a user's class name can. @param {string} text */
export const forXml = (text) =>
  text.replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");

/** @param {SVGSVGElement} drawing @param {string} name @param {string} format  "svg" or "png". */
export async function saveDrawing(drawing, name, format) {
  const text = forXml(new XMLSerializer().serializeToString(drawing));
  if (format === "svg") return save(`${name}.svg`, text);
  const image = h("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = h("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((png) => png && save(`${name}.png`, png));
}
