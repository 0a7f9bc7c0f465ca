// @ts-check
// What each layer holds, as a small picture and as a heatmap.

import { fixed } from "../../../maths/format.js";
import { greyImage } from "../../../maths/image.js";
import { range } from "../../../maths/numbers.js";
import { SHOWN_VOTERS } from "../../../maths/trace.js";
import { highestFirst, norm } from "../../../maths/vectors.js";
import { scaleFor } from "../../../ui/colours.js";
import { h, useLab } from "../../../ui/h.js";
import { Heatmap } from "../../../ui/heatmap.js";
import { rectangle } from "../../../ui/marks.js";
import { showTooltip } from "../../../ui/overlays.js";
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
export function tilesOf(trace, { maps, filters, lengths, all }) {
  /** @type {(rows: string, vectors: Vector[], numbers?: number[]) => Tiles} */
  const table = (rows, vectors, numbers) => ({
    tiles: [vectors.flatMap((each) => [...each])],
    width: vectors[0].length,
    numbers,
    rows,
  });
  const image = (/** @type {import("../../../maths/image.js").Image | null} */ picture) => ({
    tiles: [Array.from(picture?.data ?? [], (byte) => byte / 255)],
    width: picture?.width ?? 1,
  });
  const voters = trace.strongest.slice(0, SHOWN_VOTES);
  return {
    input: image(trace.image),
    conv: { tiles: maps, numbers: filters, width: all.conv.shape[2] },
    // A few capsules fit in whole. Of many, there is room only for the lengths.
    primary:
      trace.u && trace.inputs <= SHOWN_VOTERS
        ? table("voter", trace.u)
        : { tiles: lengths, numbers: range(lengths.length), width: trace.windows?.grid ?? 1 },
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

/** The strongest four tiles, with the largest size white. @param {Tiles} layer */
export function thumbnailOf(layer) {
  const strongest = highestFirst(range(layer.tiles.length), (n) => norm(layer.tiles[n]));
  const tiles = strongest.slice(0, 4).map((n) => layer.tiles[n]);
  const [{ columns, rows, at }, { reach }] = [mosaic({ ...layer, tiles }, 2, 1), scaleFor(tiles)];
  return greyImage(columns, rows, (x, y) => (255 * Math.abs(at(x, y) ?? 0)) / reach);
}

/** @param {{name: string, trace: Trace | null, layer: Tiles | undefined}} props */
export function Activations({ name, trace, layer }) {
  const lab = useLab();
  const testid = "activations";
  if (!trace || !layer) return h(Heatmap, { grid: null, testid, point() {} });
  const { tiles, width, numbers = [] } = layer;
  const gap = Math.max(Math.ceil(width / 3), 2);
  const { columns, rows, corner, at } = mosaic(layer, innerWidth > 640 ? 11 : 7, gap);
  const [isTable, isTiled] = [Boolean(layer.rows), tiles.length > 1];
  const labels = layer.rows === "class" ? trace.names : range(rows).map(String);
  /** @type {[number, string][]} */
  const ticks = layer.numbers?.map((i, row) => [row, `${i}`]) ?? classTicks(labels);
  /** @type {import("../../../ui/heatmap.js").Grid} */
  const grid = {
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
          h("text", { x: x(left), y: y(top) - 2, "font-size": 10 }, number),
        ];
      }),
  };
  /** @type {import("../../../ui/heatmap.js").Pointing["point"]} */
  function point(cell, event) {
    const value = cell ? at(cell.column, cell.row) : undefined;
    showTooltip(lab, value !== undefined && fixed(value, 4), event);
  }
  return h(Heatmap, { grid, testid, point });
}
