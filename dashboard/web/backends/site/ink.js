// @ts-check
// A digit as a network's input. This repeats ink/strokes.py, framing.py and padding.py, which are
// built on Pillow and SciPy and cannot be exported. A test holds the two to the same pixels.

import { bytesOf } from "../../maths/image.js";
import { clamp, range } from "../../maths/numbers.js";
import { sum } from "../../maths/vectors.js";
import { Refusal } from "../calls.js";
import { Tensor } from "./tensor.js";

const [SIZE, BOX, SCALE] = [28, 20, 6];
const RADIUS = (2.5 * SCALE) / 2; // of the pen
const MIDDLE = SIZE / 2 + 0.5;

// Ink is whatever lies within the pen's radius of the path, so the nib is a disc with a soft edge.
const REACH = Math.ceil(RADIUS);
const NIB_SIDE = 2 * REACH + 1;
const NIB = new Float32Array(NIB_SIDE ** 2).map((_, at) => {
  const distance = Math.hypot((at % NIB_SIDE) - REACH, Math.floor(at / NIB_SIDE) - REACH);
  return clamp(RADIUS + 0.5 - distance, 0, 1);
});
const PAPER = BOX * SCALE + NIB_SIDE; // with a border, so that no dab runs off it

/** Python rounds a half to the even side. @param {number} x */
const round = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

/**
 * @param {import("../calls.js").Source} source @param {number} size @param {number} margin
 * @returns {Tensor}  (size, size)
 */
export function inputImage({ strokes = [], pixels }, size, margin) {
  const image = pixels ? fromBytes(bytesOf(pixels)) : renderStrokes(strokes);
  if (!image.data.some(Boolean)) throw new Refusal({ code: "no_ink" });
  if (image.length === size) return image;
  const [inner, padded] = [resized(image, size - 2 * margin), Tensor.zeros([size, size])];
  for (const [y, row] of inner.entries().entries())
    padded.at(margin + y).data.set(row.data, margin);
  return padded;
}

/** @param {Uint8Array} bytes */
function fromBytes(bytes) {
  const side = Math.sqrt(bytes.length);
  return new Tensor(
    Float32Array.from(bytes, (level) => level / 255),
    [side, side],
  );
}

/** @param {number[][][]} strokes */
function renderStrokes(strokes) {
  const points = strokes.flat();
  if (!points.length) throw new Refusal({ code: "no_ink" });
  const along = [0, 1].map((axis) => points.map((point) => point[axis]));
  const low = along.map((values) => Math.min(...values));
  const extent = along.map((values, axis) => Math.max(...values) - low[axis]);
  const room = BOX * SCALE - 2 * RADIUS; // the pen's own width is part of the box
  const longest = Math.max(...extent) || 1; // a lone dot has no size
  const [columns, rows] = extent.map((length) => round((length / longest) * room + 2 * RADIUS) + 1);

  const ink = new Float32Array(PAPER * PAPER);
  for (const stroke of strokes) {
    const corners = stroke.map((point) =>
      point.map((value, axis) => round(((value - low[axis]) / longest) * room + RADIUS)),
    );
    for (const [n, end] of corners.entries())
      for (const [x, y] of line(corners[n - 1] ?? end, end)) dab(ink, (y * PAPER + x) | 0);
  }
  const lines = range(rows).map((y) => (y + REACH) * PAPER + REACH);
  return framed(lines.map((start) => ink.subarray(start, start + columns)));
}

/** @param {Float32Array} ink @param {number} corner  Of the nib. */
function dab(ink, corner) {
  for (let y = 0; y < NIB_SIDE; y++)
    for (let x = 0; x < NIB_SIDE; x++) {
      const at = corner + y * PAPER + x;
      if (NIB[y * NIB_SIDE + x] > ink[at]) ink[at] = NIB[y * NIB_SIDE + x];
    }
}

/** The pixels of Bresenham's line, with both ends. @param {number[]} start @param {number[]} end */
function line(start, end) {
  const moves = end.map((value, axis) => value - start[axis]);
  const steps = Math.max(...moves.map(Math.abs));
  return range(steps + 1).map((n) =>
    moves.map(
      (move, axis) =>
        start[axis] + Math.sign(move) * Math.round((n * Math.abs(move)) / (steps || 1)),
    ),
  );
}

/** Put the centre of mass in the middle, and average down. @param {Float32Array[]} rows */
function framed(rows) {
  const across = new Float64Array(rows[0].length);
  const down = new Float64Array(rows.length);
  rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x++) {
      across[x] += row[x];
      down[y] += row[x];
    }
  });
  const [left, top] = [[...across], [...down]].map((profile) => {
    const centre = sum(profile.map((weight, at) => weight * (at + 0.5))) / sum(profile);
    return clamp(round(MIDDLE * SCALE - centre), 0, SIZE * SCALE - profile.length);
  });
  const columns = Int32Array.from(across, (_, x) => (left + x) / SCALE);
  const means = new Float64Array(SIZE * SIZE);
  rows.forEach((row, y) => {
    const line = means.subarray(Math.floor((top + y) / SCALE) * SIZE);
    for (let x = 0; x < row.length; x++) line[columns[x]] += row[x] / (SCALE * SCALE);
  });
  return new Tensor(Float32Array.from(means), [SIZE, SIZE]);
}

/** Bilinear, with the filter widened when shrinking. @param {Tensor} image @param {number} side */
function resized(image, side) {
  const { data, length } = image;
  if (length === side) return image;
  const scale = length / side;
  const taps = range(side).map((n) => {
    const all = range(length).map((at) => [
      at,
      1 - Math.abs(at + 0.5 - (n + 0.5) * scale) / Math.max(scale, 1),
    ]);
    const near = all.filter(([, weight]) => weight > 0);
    const total = sum(near.map(([, weight]) => weight));
    return near.map(([at, weight]) => [at, weight / total]);
  });
  const pixels = taps.flatMap((ys) =>
    taps.map((xs) => sum(ys.flatMap(([y, p]) => xs.map(([x, q]) => p * q * data[y * length + x])))),
  );
  return new Tensor(Float32Array.from(pixels), [side, side]);
}
