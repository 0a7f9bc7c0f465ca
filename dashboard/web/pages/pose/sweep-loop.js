// @ts-check
// The sweep as a GIF: all its dimensions go there and back, side by side.

import { range } from "../../maths/numbers.js";
import { save } from "../../ui/downloads.js";
import { paint } from "../../ui/picture.js";
import { GIFEncoder } from "../../vendor/gifenc.js";

const TILE = 84; // pixels
const ACROSS = 4; // tiles
const DELAY = 120; // milliseconds

/** @param {import("../../maths/image.js").Image[][]} images  By dimension, and then by step. */
export function saveLoop(images) {
  const gif = GIFEncoder();
  const [width, height] = [ACROSS * TILE, Math.ceil(images.length / ACROSS) * TILE];
  const sheet = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
  Object.assign(pen, {
    font: "15px sans-serif",
    fillStyle: "#bebebe",
    imageSmoothingEnabled: false,
  });
  const [steps, palette] = [range(images[0].length), range(256).map((grey) => [grey, grey, grey])];
  for (const step of [...steps, ...steps.slice(1, -1).reverse()]) {
    for (const [d, row] of images.entries()) {
      const [x, y] = [(d % ACROSS) * TILE, Math.floor(d / ACROSS) * TILE];
      pen.drawImage(paint(document.createElement("canvas"), row[step]), x, y, TILE, TILE);
      pen.fillText(`${d}`, x + 3, y + 15);
    }
    const greys = pen.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 === 1);
    gif.writeFrame(greys, width, height, { palette, delay: DELAY });
  }
  gif.finish();
  save("sweep.gif", gif.bytes());
}
