// @ts-check
// Holding a whole file against Procedure 1, as own_network/checking does. This finds only the first
// line that is far off, and not its cause. What each line should give comes from the exported graphs.

import { range } from "../../maths/numbers.js";
import { exampleOf, withAxes } from "./axis-order.js";
import { QUANTITIES } from "./routing.js";
import { Tensor } from "./tensor.js";

/** @typedef {import("../../maths/trace.js").Finding} Finding */

const LINES = { b: 7, c: 4, s: 5, v: 6 }; // that assign each, inside the loop
// Far above the rounding of half precision: a share of the largest number, and a little more.
const [RELATIVE, ABSOLUTE] = [0.05, 0.006];

/** @param {import("./routing.js").Site} site @param {import("./axis-order.js").Layout} layout
 * @param {string[]} given @param {boolean} isRouted  False if routing is off.
 * @returns {Promise<Finding | null>} */
export async function firstFault(site, layout, given, isRouted) {
  const uHat = exampleOf(withAxes(layout.uHat, [null, 0, 1, 2, 3]), 0);
  /** By iteration, with a row for each example even where they share one. @param {string} name */
  function byIteration(name) {
    const steps = withAxes(layout.steps[name], [null, 1, 0, 2, 3]);
    return exampleOf({ ...steps, shape: steps.shape.with(2, uHat.length) }, 0);
  }
  const own = Object.fromEntries(given.map((name) => [name, byIteration(name)]));
  /** One iteration, from the quantities that are known. @param {Record<string, Tensor>} known */
  async function completed(known) {
    const names = QUANTITIES.filter((name) => name in known);
    const inputs = names.map((name) => {
      const { data, shape } = known[name];
      return [`given_${name}`, new Tensor(data, shape.toSpliced(1, shape.length - 3, 1))];
    });
    const graph = `completions/${names.join("")}`;
    return site.graphs.run(graph, { u_hat: uHat, ...Object.fromEntries(inputs) });
  }

  // Line 2. Any b may be learned, but it is the same for every example.
  let b = own.b?.at(0) ?? (own.c && (await completed({ c: own.c.at(0) })).b);
  b = b ? b.pick(Array(uHat.length).fill(0)) : Tensor.zeros(uHat.shape.slice(0, 3));
  for (const k of range(own[given[0]].length)) {
    /** @type {Record<string, Tensor>} */
    const known = { b };
    for (const name of QUANTITIES.filter((each) => each in own)) {
      const expected = name === "b" ? b : (await completed(known))[name];
      known[name] = own[name].at(k);
      const found = difference(name, expected, known[name]);
      if (!found) continue;
      // Where the file has no b, a wrong b shows in c.
      const isOfB = name === "b" || (name === "c" && !own.b && k > 0);
      const [line, iteration] = isOfB ? [k ? LINES.b : 2, Math.max(k - 1, 0)] : [LINES[name], k];
      const code = found.got === "NaN" ? "not_finite" : "differs";
      return { code, message: "", line, iteration, details: found };
    }
    b = isRouted ? (await completed(known)).next_b : known.b;
  }
  return null;
}

/** The first NaN, or else the largest difference if it is too large.
 * @param {string} name @param {Tensor} expected @param {Tensor} got  (B, rows, columns) */
function difference(name, { data: expected }, { data: got, shape: [, rows, columns] }) {
  const gaps = got.map((value, at) => value - expected[at]);
  // A softmax ignores what a whole row of b shares. A b of −∞ only forbids a pair.
  const shared = (/** @type {number} */ at) => (name === "b" && gaps[at - (at % columns)]) || 0;
  const sizes = gaps.map((gap, at) => (Number.isFinite(gap) ? Math.abs(gap - shared(at)) : 0));
  const [broken, worst] = [got.findIndex(Number.isNaN), largest(sizes)];
  if (broken < 0 && worst <= RELATIVE * largest(expected) + ABSOLUTE) return null;
  const at = broken < 0 ? sizes.indexOf(worst) : broken;
  const brief = (/** @type {number} */ value) => String(Number(value.toPrecision(4)));
  return {
    quantity: `${name}[${Math.floor(at / columns) % rows}, ${at % columns}]`,
    expected: brief(expected[at]),
    got: brief(got[at]),
    example: Math.floor(at / (rows * columns)),
  };
}

/** The greatest size among those that are finite. @param {Iterable<number>} values */
function largest(values) {
  let most = 0;
  for (const each of values) if (Number.isFinite(each)) most = Math.max(most, Math.abs(each));
  return most;
}
