// @ts-check
// What each layer holds, as a small picture and as a heatmap.

import { range } from "../../../maths/numbers.js";
import { svg } from "../../../ui/h.js";
import { fixed } from "../../../maths/format.js";
import { SHOWN_VOTERS } from "../../../maths/trace.js";
import { highestFirst, norm } from "../../../maths/vectors.js";
import { scaleFor } from "../../../ui/colours.js";
import { heatmap } from "../../../ui/heatmap.js";
import { paintCells } from "../../../ui/picture.js";
import { rectangle } from "../../../ui/marks.js";
import { classTicks } from "../../../ui/plot.js";

/**
 * @typedef {import("../../../maths/trace.js").Trace} Trace
 * @typedef {import("../../../maths/vectors.js").Vector} Vector
 * @typedef {{tiles: Vector[], width: number, numbers?: number[], rows?: string}} Tiles
 *   Matrices, each row after row, and the numbers of the tiles or of a lone tile's rows.
 *   `rows` makes it a table of vectors, and says what each row is.
 */

const SHOWN_VOTES = 16;

/** @param {Trace} trace @param {import("../../../maths/trace.js").Layers} layers
 * @returns {Record<string, Tiles>} */
export function tilesOf(trace, { maps, filters, lengths }) {
  /** @type {(tiles: Vector[], numbers?: number[]) => Tiles} */
  const squares = (tiles, numbers) => ({ tiles, numbers, width: Math.sqrt(tiles[0].length) });
  /** @type {(rows: string, vectors: Vector[], numbers?: number[]) => Tiles} */
  const table = (rows, vectors, numbers) => ({
    tiles: [vectors.flatMap((each) => [...each])],
    width: vectors[0].length,
    numbers,
    rows,
  });
  const image = (/** @type {Uint8Array | null} */ bytes) =>
    squares([Array.from(bytes ?? [], (byte) => byte / 255)]);
  const voters = trace.strongest.slice(0, SHOWN_VOTES);
  return {
    input: image(trace.image),
    conv: squares(maps, filters),
    // A few capsules fit in whole. Of many, there is room only for the lengths.
    primary:
      trace.u && trace.inputs <= SHOWN_VOTERS
        ? table("voter", trace.u)
        : squares(lengths, range(lengths.length)),
    votes: table(
      "voter",
      voters.map((i) => trace.uHat[i][trace.winner]),
      voters,
    ),
    digits: table("class", trace.v[trace.last]),
    decoder: image(trace.decoded[0]),
  };
}

/** Tiles side by side, with a gap to the right of each and another above it.
 * @param {Tiles} layer @param {number} across @param {number} gap */
function mosaic({ tiles, width }, across, gap) {
  const height = tiles[0].length / width;
  const [wide, high] = tiles.length > 1 ? [width + 1, height + gap] : [width, height];
  return {
    columns: wide * Math.min(across, tiles.length),
    rows: high * Math.ceil(tiles.length / across),
    corner: (/** @type {number} */ n) => [
      wide * (n % across),
      high * Math.floor(n / across + 1) - height,
    ],
    /** Undefined in a gap. @param {number} column @param {number} row */
    at(column, row) {
      const [x, y] = [column % wide, (row % high) - (high - height)];
      const tile = tiles[across * Math.floor(row / high) + Math.floor(column / wide)];
      return x < width && y >= 0 ? tile?.[y * width + x] : undefined;
    },
  };
}

/** The strongest four tiles, with the largest size white.
 * @param {HTMLCanvasElement} canvas @param {Tiles | undefined} layer */
export function paintThumbnail(canvas, layer) {
  if (!layer) return paintCells(canvas, 1, 1, null);
  const strongest = highestFirst(range(layer.tiles.length), (n) => norm(layer.tiles[n]));
  const tiles = strongest.slice(0, 4).map((n) => layer.tiles[n]);
  const [{ columns, rows, at }, { reach }] = [mosaic({ ...layer, tiles }, 2, 1), scaleFor(tiles)];
  return paintCells(canvas, columns, rows, (x, y) =>
    Array(3).fill((255 * Math.abs(at(x, y) ?? 0)) / reach),
  );
}

/** @param {import("../../../state/lab.js").Lab} lab */
export function activationMap(lab) {
  /** @type {ReturnType<typeof mosaic> | undefined} */
  let sheet;
  const figure = heatmap(lab, "activations", {
    point(cell, { clientX, clientY }) {
      const value = cell ? sheet?.at(cell.column, cell.row) : undefined;
      if (value === undefined) lab.tooltip.hide();
      else lab.tooltip.show(clientX, clientY, fixed(value, 4));
    },
  });

  /** @param {string} name @param {Trace | null} trace @param {Tiles | undefined} layer */
  function show(name, trace, layer) {
    if (!trace || !layer) return figure.show(null);
    const { tiles, width, numbers = [] } = layer;
    sheet = mosaic(layer, innerWidth > 640 ? 8 : 6, Math.max(Math.ceil(width / 3), 2));
    const { columns, rows, corner, at } = sheet;
    const [isTable, isTiled] = [Boolean(layer.rows), tiles.length > 1];
    const labels = layer.rows === "class" ? trace.names : range(rows).map(String);
    /** @type {[number, string][]} */
    const ticks = layer.numbers?.map((i, row) => [row, `${i}`]) ?? classTicks(labels);
    figure.element.classList.toggle("square", !isTable && !isTiled);
    return figure.show({
      name: name === "primary" && isTable ? "layer_capsules" : `layer_${name}`,
      values: { n: numbers.length, j: trace.names[trace.winner] },
      columns: {
        count: columns,
        title: layer.rows && "dimension",
        ticks: isTable ? classTicks(range(width).map(String)) : [],
      },
      rows: { count: rows, title: layer.rows, ticks: isTable ? ticks : [] },
      value: (column, row) => at(column, row) ?? 0,
      scale: { ...scaleFor(tiles), ...(isTable ? {} : { low: 0 }) }, // the others are never negative
      square: !isTable,
      over: ({ x, y }) =>
        (isTiled ? numbers : []).flatMap((number, n) => {
          const [left, top] = corner(n).map((edge) => edge - 0.5);
          const look = { fill: "none", stroke: lab.colours.muted, "stroke-width": 0.5 };
          return [
            rectangle([x(left), y(top)], [x(left + width), y(top + width)], look),
            svg("text", { x: x(left), y: y(top) - 2, "font-size": 10 }, number),
          ];
        }),
    });
  }
  return { element: figure.element, show };
}
