// @ts-check
// Handing the user a file.

import { base64Of } from "../maths/image.js";
import { GIFEncoder, nearestColorIndex, quantize } from "../vendor/gifenc.js";

/** @param {string} name @param {BlobPart} content */
export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** XML cannot hold most control characters, and a user's class name can. @param {SVGElement} drawing */
const textOf = (drawing) =>
  new XMLSerializer()
    .serializeToString(drawing)
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd");

/** The page's font as CSS that holds its files, since an SVG image may fetch nothing. */
async function fontFaces() {
  const sheets = [...document.styleSheets].filter(
    ({ href }) => !href || href.startsWith(location.origin), // no other may be read
  );
  const faces = sheets
    .flatMap((sheet) => [...sheet.cssRules])
    .filter((rule) => rule instanceof CSSFontFaceRule && rule.cssText.includes('"Source Sans"'));
  const inlined = faces.map(async ({ cssText, parentStyleSheet }) => {
    const [link, path] = cssText.match(/url\("(.*?)"\)/) ?? [""];
    const file = await fetch(new URL(path, parentStyleSheet?.href ?? location.href));
    const content = base64Of(new Uint8Array(await file.arrayBuffer()));
    return cssText.replace(link, `url("data:font/woff2;base64,${content}")`);
  });
  return (await Promise.all(inlined)).join("");
}

/** @param {SVGElement} drawing @param {number} scale  Pixels for each of its units. */
export async function rasterize(drawing, scale) {
  const image = new Image();
  const style = `<style>${await fontFaces().catch(() => "")}</style>`; // offline, Arial will do
  const text = textOf(drawing).replace(/<\/svg>$/, (end) => style + end);
  image.src = `data:image/svg+xml,${encodeURIComponent(text)}`;
  await image.decode();
  const size = { width: scale * image.width, height: scale * image.height };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.drawImage(image, 0, 0, canvas.width, canvas.height);
  return pen;
}

/** @param {SVGElement} drawing @param {string} name @param {string} format  "svg" or "png". */
export async function saveDrawing(drawing, name, format) {
  if (format === "svg") return save(`${name}.svg`, textOf(drawing));
  (await rasterize(drawing, 2)).canvas.toBlob((png) => png && save(`${name}.png`, png));
}

/** @param {SVGElement[]} drawings  Of one size. @param {string} name @param {number} delay  For each. */
export async function saveGif(drawings, name, delay) {
  const gif = GIFEncoder();
  for (const drawing of drawings) {
    const pen = await rasterize(drawing, 1280 / Number(drawing.getAttribute("width")));
    const { data, width, height } = pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
    const palette = quantize(data, 256);
    // The encoder's own `applyPalette` lumps near colours together, so greys would change their tint.
    /** @type {Map<number, number>} */
    const nearest = new Map();
    const indices = Uint8Array.from(new Uint32Array(data.buffer), (colour, at) => {
      const index =
        nearest.get(colour) ?? nearestColorIndex(palette, data.slice(4 * at, 4 * at + 3));
      nearest.set(colour, index);
      return index;
    });
    const held = drawing === drawings.at(-1) ? 2 * delay : delay;
    gif.writeFrame(indices, width, height, { palette, delay: held });
  }
  gif.finish();
  save(`${name}.gif`, gif.bytes());
}
