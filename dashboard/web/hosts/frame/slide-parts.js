// @ts-check
// What HTML gives a page and SVG lacks: text that wraps, and small images that stay sharp.

import { h, svg } from "../../ui/h.js";

// A saved file cannot load the page's font, so it is measured and set in one that machines have.
export const FONT = "Arial, Helvetica, sans-serif";
const SUBSCRIPT = 0.75; // of the type's size
const ENLARGED = 8; // slide programs blur a small image, whatever its style asks for

/** @typedef {{words: string, bold: boolean, italic: boolean, lowered: boolean}} Piece */

/** @param {number} width @param {number} height */
const penFor = (width, height) =>
  /** @type {CanvasRenderingContext2D} */ (h("canvas", { width, height }).getContext("2d"));

/** Words with the punctuation after them, or single Chinese characters.
 * @param {Node} node @returns {Piece[]} */
function piecesOf(node) {
  if (!(node instanceof Text)) return [...node.childNodes].flatMap(piecesOf);
  const [bold, italic, lowered] = ["b", "i", "sub"].map((tag) =>
    Boolean(node.parentElement?.closest(tag)),
  );
  const pieces = node.data.match(/\p{sc=Han}\p{P}*|[^\s\p{sc=Han}]+|\s+/gu) ?? [];
  return pieces.map((words) => ({ words, bold, italic, lowered }));
}

/**
 * Catalogue text, wrapped. `y` is the first line's baseline.
 * @param {(Node | string)[]} content @param {number} x @param {number} y @param {number} width
 * @param {number} size @param {import("../../ui/h.js").Attributes} [look]
 */
export function paragraph(content, x, y, width, size, look = {}) {
  const ruler = penFor(1, 1);
  /** @type {Piece[][]} */
  const lines = [[]];
  let used = 0;
  for (const piece of piecesOf(h("p", {}, content))) {
    const { words, bold, lowered } = piece;
    ruler.font = `${bold ? "bold " : ""}${lowered ? SUBSCRIPT * size : size}px ${FONT}`;
    const length = ruler.measureText(words).width;
    const mayBreak = used > 0 && !lowered && !/^[\s\p{Pe}\p{Po}]/u.test(words);
    if (mayBreak && used + length > width) {
      lines.push([]);
      used = 0;
    }
    lines[lines.length - 1].push(piece);
    used += length;
  }
  return svg(
    "g",
    { "font-size": size, ...look },
    lines.map((line, n) => svg("text", { x, y: y + 1.25 * size * n }, runsOf(line, size))),
  );
}

/** Neighbours that look alike are joined, so that the text can be edited.
 * @param {Piece[]} line @param {number} size */
function runsOf(line, size) {
  /** @type {SVGTSpanElement[]} */
  const runs = [];
  for (const [n, { words, bold, italic, lowered }] of line.entries()) {
    const last = line[n - 1];
    const drop = Number(lowered) - Number(last?.lowered ?? false);
    if (!last || drop || bold !== last.bold || italic !== last.italic) {
      const look = {
        "font-weight": bold && 700,
        "font-style": italic && "italic",
        "font-size": lowered && SUBSCRIPT * size,
        dy: drop ? (drop * size) / 4 : null,
      };
      runs.push(svg("tspan", look));
    }
    runs[runs.length - 1].append(words);
  }
  return runs;
}

/** @param {(canvas: HTMLCanvasElement) => unknown} paint
 * @param {number} x @param {number} y @param {number} side */
export function tile(paint, x, y, side) {
  const small = h("canvas");
  paint(small);
  const pen = penFor(ENLARGED * small.width, ENLARGED * small.height);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(small, 0, 0, pen.canvas.width, pen.canvas.height);
  return svg("image", { x, y, width: side, height: side, href: pen.canvas.toDataURL() });
}

/**
 * A capsule's length, out of 1.
 * @param {import("../../state/lab.js").Lab} lab @param {number} length @param {string} fill
 * @param {{x: number, y: number, width: number, height: number}} box
 */
export const gauge = ({ colours }, length, fill, box) =>
  svg(
    "g",
    {},
    svg("rect", { ...box, rx: 3, fill: colours.neutral }),
    svg("rect", { ...box, width: length * box.width, rx: 3, fill }),
  );
