// @ts-check
// A page's picture as a slide: one step in SVG or PNG, or every step in a GIF.

import { range } from "../../maths/numbers.js";
import { svg } from "../../ui/h.js";
import { rasterize, save, saveDrawing } from "../../ui/downloads.js";
import { FONT, paragraph } from "./slide-parts.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../ui/h.js").Child} Child
 * @typedef {object} Slides  What a page shows now.
 * @property {string} name  Of the file, and of the title under `teaching.slides`.
 * @property {number} iterations
 * @property {number} iteration  The one on the screen.
 * @property {(k: number) => (Node | string)[]} sentence
 * @property {(k: number) => Child[]} draw  Within 32…1248 across and 140…704 down.
 */

const [WIDTH, HEIGHT, MARGIN] = [1280, 720, 32];
const [STEP_MILLISECONDS, LAST_MILLISECONDS] = [2000, 4000];

/** @param {Lab} lab @param {Slides} slides @param {number} k */
function slide({ colours, model, setup, text: { t } }, { name, iterations, sentence, draw }, k) {
  const label = [
    t("teaching.model", { name: model.name }),
    t("home.iteration", { k: k + 1, r: iterations }),
  ].join(" · ");
  const look = { "font-family": FONT, "font-size": 18, fill: colours.text, lang: setup.language };
  const heading = { y: 44, "font-weight": 700 };
  const right = { x: WIDTH - MARGIN, "text-anchor": "end", fill: colours.accent };
  return svg(
    "svg",
    { width: WIDTH, height: HEIGHT, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...look },
    svg("rect", { width: WIDTH, height: HEIGHT, fill: colours.card }),
    svg("text", { x: MARGIN, "font-size": 28, ...heading }, t(`teaching.slides.${name}`)),
    svg("text", { "font-size": 22, ...heading, ...right }, label),
    paragraph(sentence(k), MARGIN, 82, WIDTH - 2 * MARGIN, 21),
    draw(k),
  );
}

/** @param {Lab} lab @param {Slides | null} slides @param {string} format  "svg", "png" or "gif". */
export async function saveSlides(lab, slides, format) {
  if (!slides) return;
  const { name, iteration, iterations } = slides;
  if (format !== "gif")
    return saveDrawing(slide(lab, slides, iteration), `${name}-${iteration + 1}`, format);

  const drawings = range(iterations).map((k) => slide(lab, slides, k));
  const { GIFEncoder, nearestColorIndex, quantize } = await import("../../vendor/gifenc.js");
  const gif = GIFEncoder();
  for (const [k, drawing] of drawings.entries()) {
    const { data } = (await rasterize(drawing, 1)).getImageData(0, 0, WIDTH, HEIGHT);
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
    const delay = k === iterations - 1 ? LAST_MILLISECONDS : STEP_MILLISECONDS;
    gif.writeFrame(indices, WIDTH, HEIGHT, { palette, delay });
  }
  gif.finish();
  save(`${name}.gif`, gif.bytes());
}
