// @ts-check
// The sweep as picture files.

import { range } from "../../maths/numbers.js";
import { h } from "../../ui/h.js";
import { signed } from "../../maths/format.js";
import { save } from "../../ui/downloads.js";
import { picture } from "../../ui/picture.js";

/** @typedef {{offsets: number[][], images: Uint8Array[][]}} Sweep  By dimension, then step. */

const [CELL, LABEL, NUMBER] = [84, 30, 60]; // pixels
const FRAME_MILLISECONDS = 120;

/** @param {number} width @param {number} height */
function blackSheet(width, height) {
  const pen = /** @type {CanvasRenderingContext2D} */ (
    h("canvas", { width, height }).getContext("2d")
  );
  pen.fillRect(0, 0, width, height);
  const type = { font: "15px sans-serif", textAlign: "center", textBaseline: "middle" };
  return Object.assign(pen, { ...type, fillStyle: "#bebebe", imageSmoothingEnabled: false });
}

/** A row for each dimension. The numbers at a row's ends are its offsets there. @param {Sweep} sweep */
export function saveSheet({ offsets, images }) {
  const [left, steps] = [LABEL + NUMBER, images[0].length];
  const pen = blackSheet(left + steps * CELL + NUMBER, images.length * CELL);
  images.forEach((row, d) => {
    const middle = (d + 0.5) * CELL;
    pen.fillText(`${d}`, LABEL / 2, middle);
    pen.fillText(signed(offsets[d][0]), left - NUMBER / 2, middle);
    pen.fillText(signed(offsets[d][steps - 1]), pen.canvas.width - NUMBER / 2, middle);
    for (const [step, image] of row.entries())
      pen.drawImage(picture("", image), left + step * CELL, d * CELL, CELL, CELL);
  });
  pen.canvas.toBlob((png) => png && save("sweep.png", png));
}

/** All the dimensions sweep there and back, side by side. @param {Sweep} sweep */
export async function saveAnimation({ images }) {
  const gif = (await import("../../vendor/gifenc.js")).GIFEncoder();
  const [columns, steps] = [Math.ceil(Math.sqrt(images.length)), range(images[0].length)];
  const [width, height] = [columns * CELL, Math.ceil(images.length / columns) * CELL];
  const palette = range(256).map((grey) => [grey, grey, grey]);
  for (const step of [...steps, ...steps.slice(1, -1).reverse()]) {
    const pen = blackSheet(width, height);
    images.forEach((row, d) => {
      const [x, y] = [(d % columns) * CELL, Math.floor(d / columns) * CELL];
      pen.drawImage(picture("", row[step]), x, y, CELL, CELL);
      pen.fillText(`${d}`, x + 11, y + 10);
    });
    const greys = pen.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 === 1);
    gif.writeFrame(greys, width, height, { palette, delay: FRAME_MILLISECONDS });
  }
  gif.finish();
  save("sweep.gif", gif.bytes());
}
