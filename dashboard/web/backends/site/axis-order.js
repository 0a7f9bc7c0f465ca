// @ts-check
// Which axis is which, in arrays that someone else made. This repeats axis_order.py, which says why.

import { range } from "../../maths/numbers.js";
import { same } from "../../maths/same.js";
import { Refusal } from "../calls.js";
import { product, Tensor } from "./tensor.js";

/**
 * @typedef {import("./npz.js").Stored} Stored
 * @typedef {object} Layout
 * @property {Stored} uHat  (B, I, J, D)
 * @property {Record<string, Stored>} steps  (B, r, I, J) or (B, r, J, D)
 * @property {boolean} outputsFirst
 */

const MAX_AXES = 8;
const PAIRWISE = ["b", "c", "agreement", "weight"];
// Whether the outputs come first in the votes, and in b and c. The likeliest is first.
// biome-ignore format: one table
const ORDERS = [[false, false], [true, false], [true, true], [false, true]];

const shapeText = (/** @type {Stored} */ { shape }) => shape.join(" × ") || "()";

/** @param {Stored} votes */
export const badVotesShape = (votes) =>
  new Refusal({ code: "votes_shape", details: { shape: shapeText(votes) } });

/** A view with these of its axes. Null makes a new one, of length 1.
 * @param {Stored} array @param {(number | null)[]} axes @returns {Stored} */
export const withAxes = ({ values, shape, strides }, axes) => ({
  values,
  shape: axes.map((axis) => (axis === null ? 1 : shape[axis])),
  strides: axes.map((axis) => (axis === null ? 0 : strides[axis])),
});

/** One entry of the first of four or fewer axes, copied out. @param {Stored} array @param {number} n */
export function exampleOf({ values, shape: [, ...shape], strides: [first, ...strides] }, n) {
  const [inner, tensor] = [range(shape.length).reverse(), Tensor.zeros(shape)];
  for (let at = 0; at < tensor.data.length; at++) {
    let [rest, from] = [at, n * first];
    for (const axis of inner) {
      from += (rest % shape[axis]) * strides[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    tensor.data[at] = values[from];
  }
  return tensor;
}

/**
 * The likeliest reading in which all shapes agree, and then the one with I and J exchanged.
 * @param {Stored} uHat @param {Record<string, Stored>} steps @param {number | undefined} names
 * @param {boolean} exact  Allows only the documented axes.
 */
export function layouts(uHat, steps, names, exact) {
  let refusal = badVotesShape(uHat);
  for (const votes of withFourAxes(uHat, exact)) {
    /** @type {Layout[]} */
    const found = [];
    for (const [outputsFirst, pairsTurned] of exact ? ORDERS.slice(0, 1) : ORDERS) {
      const ours = outputsFirst ? withAxes(votes, [0, 2, 1, 3]) : votes;
      try {
        const fitted = fitAll(ours, steps, names, pairsTurned);
        if (!found.some((layout) => layout.outputsFirst === outputsFirst))
          found.push({ uHat: ours, steps: fitted, outputsFirst });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        if (refusal.code === "votes_shape") refusal = error;
      }
    }
    if (found.length) return found;
  }
  throw refusal;
}

/** @param {number[]} items @param {number} count @returns {number[][]} */
const combinations = (items, count) =>
  count
    ? items.flatMap((item, n) =>
        combinations(items.slice(n + 1), count - 1).map((rest) => [item, ...rest]),
      )
    : [[]];

/** The votes without their spare axes: as one example, and then as a batch.
 * @param {Stored} uHat @param {boolean} exact */
function withFourAxes(uHat, exact) {
  const axes = range(uHat.shape.length);
  if (!uHat.values.length || axes.length > MAX_AXES) return [];
  const spare = exact ? [] : axes.filter((axis) => uHat.shape[axis] === 1);
  return [3, 4]
    .flatMap((kept) => (axes.length < kept ? [] : combinations(spare, axes.length - kept)))
    .map((dropped) => axes.filter((axis) => !dropped.includes(axis)))
    .map((kept) => withAxes(uHat, kept.length === 3 ? [null, ...kept] : kept));
}

/** @param {Stored} uHat @param {Record<string, Stored>} steps @param {number | undefined} names
 * @param {boolean} pairsTurned */
function fitAll({ shape: [batch, inputs, outputs, dimensions] }, steps, names, pairsTurned) {
  if ((names ?? outputs) !== outputs)
    throw new Refusal({ code: "votes_names", details: { n: outputs } });
  const fitted = Object.entries(steps).map(([name, given]) => {
    const last = PAIRWISE.includes(name) ? [inputs, outputs] : [outputs, dimensions];
    const turned = pairsTurned && PAIRWISE.includes(name);
    const values = fit(given, batch, turned ? last.toReversed() : last);
    const details = { name, shape: shapeText(given), expected: last.join(" × ") };
    if (!values) throw new Refusal({ code: "steps_shape", details });
    return [name, turned ? withAxes(values, [0, 1, 3, 2]) : values];
  });
  return equallyLong(Object.fromEntries(fitted));
}

/** As (B, r, …last), if the axes that are longer than 1 allow it. Examples may share one.
 * @param {Stored} given @param {number} batch @param {number[]} last */
function fit(given, batch, last) {
  const isLong = (/** @type {number} */ size) => size !== 1;
  for (const order of ["Br", "rB", "r"]) {
    const examples = order.includes("B") ? batch : 1;
    const count = Math.floor(given.values.length / (examples * product(last)));
    const sizes = [...(order === "rB" ? [count, examples] : [examples, count]), ...last];
    if (!count || !same(sizes.filter(isLong), given.shape.filter(isLong))) continue;
    const long = range(given.shape.length).filter((axis) => isLong(given.shape[axis]));
    const [first, second, ...rest] = sizes.map(
      (size) => (isLong(size) ? long.shift() : null) ?? null,
    );
    return withAxes(given, order === "rB" ? [second, first, ...rest] : [first, second, ...rest]);
  }
  return null;
}

/** @param {Record<string, Stored>} steps */
function equallyLong(steps) {
  const counts = Object.entries(steps).map(([name, { shape }]) => ({ name, count: shape[1] }));
  const others = new Set(counts.flatMap(({ name, count }) => (name === "b" ? [] : count)));
  const { b } = steps;
  // The last update of b, which nothing uses.
  if (b && same([...others], [b.shape[1] - 1]))
    return { ...steps, b: { ...b, shape: b.shape.with(1, b.shape[1] - 1) } };
  if (new Set(counts.map(({ count }) => count)).size < 2) return steps;
  const listed = counts.map(({ name, count }) => `${name}: ${count}`).join(", ");
  throw new Refusal({ code: "steps_count", details: { counts: listed } });
}
