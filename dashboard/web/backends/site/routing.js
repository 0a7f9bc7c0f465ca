// @ts-check
// Routing votes by the exported rules, and the record that this leaves. Compare what_if.py.

import { range } from "../../maths/numbers.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { dot, highestFirst, norm } from "../../maths/vectors.js";
import { Refusal } from "../calls.js";
import { Tensor } from "./tensor.js";

/**
 * @typedef {object} Site
 * @property {import("./contents.js").Contents} contents
 * @property {import("./graphs.js").Graphs} graphs
 * @property {(path: string) => Promise<ArrayBuffer>} read
 *
 * @typedef {Record<"b" | "c" | "s" | "v" | "agreement", Tensor>
 *   & {weight?: Tensor, variance?: Tensor}} Steps  By iteration; see Iteration in rule.py.
 *
 * @typedef {object} Origin
 * @property {Tensor} uHat  (I, J, D)
 * @property {import("./contents.js").Rule} rule
 * @property {string[]} names
 * @property {string} model
 * @property {{untrained: boolean, silenced: number[], misled: number[]}} changes
 * @property {string[]} given
 * @property {import("../../maths/trace.js").Windows | null} windows
 * @property {Tensor} [u]  (I, K)
 * @property {Tensor} [image]  (H, W)
 * @property {Tensor} [colourImage]  (3, H, W)
 * @property {Tensor} [signal]  (channels, T)
 * @property {string[]} [tokens]
 * @property {string[]} [voterNames]
 * @property {string} [layer]
 * @property {boolean} [hidden]
 * @property {number} [answers]
 * @property {Tensor} [wrongParts]  (n, size, size)
 *
 * @typedef {Origin & Steps} Example  One example of trace.py's Trace.
 */

export const QUANTITIES = /** @type {const} */ (["b", "c", "s", "v"]);
export const RECORDED = /** @type {const} */ ([...QUANTITIES, "agreement"]);
export const STEPS = /** @type {const} */ ([...RECORDED, "weight", "variance"]);
export const UNCHANGED = { untrained: false, silenced: [], misled: [] };
const MOVED = 0.01; // as in trace_numbers.py

/** @param {(name: keyof Steps) => Tensor | undefined} make */
export const stepsOf = (make) =>
  /** @type {Steps} */ (Object.fromEntries(STEPS.map((name) => [name, make(name)])));

/** @param {Site} site @param {string} rule @param {number} iterations */
export function ruleGraph({ contents }, rule, iterations) {
  if (!Object.hasOwn(contents.rules, rule))
    throw new Refusal({ code: "unknown_rule", details: { name: rule.slice(0, 40) } });
  const count = contents.iterations.find((each) => each >= iterations);
  const limit = Math.max(...contents.iterations);
  if (!count) throw new Refusal({ code: "too_many_iterations_here", details: { limit } });
  return `rules/${rule}-${count}`;
}

/** @param {Site} site @param {Tensor} uHat @param {string} rule @param {number} iterations */
export async function route(site, uHat, rule, iterations) {
  const all = await site.graphs.run(ruleGraph(site, rule, iterations), { u_hat: uHat.lifted() });
  const steps = stepsOf((name) => all[name]?.at(0).pick(range(iterations)));
  return { ...steps, uHat, rule: site.contents.rules[rule], given: /** @type {string[]} */ ([]) };
}

/** The same votes, routed afresh. @param {Site} site @param {Example} trace @returns {Promise<Example>} */
export const rerouted = async (site, trace, rule = trace.rule.name, count = trace.v.length) => ({
  ...trace,
  ...(await route(site, trace.uHat, rule, count)),
});

/**
 * The trace itself, unless the request asks for its votes to be routed again.
 * @param {Site} site @param {Example} trace @param {import("../calls.js").Rerouting} request
 */
export function changed(site, trace, { iterations, whatIf, paper, afresh }) {
  const { routingOff, voters = [], types = [], cells = [] } = whatIf ?? {};
  const perType = (trace.windows?.grid ?? Number.NaN) ** 2;
  const [chosen, count] = [new Set(voters), iterations ?? trace.v.length];
  const silent = range(trace.uHat.length).filter(
    (i) => chosen.has(i) || types.includes(Math.floor(i / perType)) || cells.includes(i % perType),
  );
  if (!(routingOff || silent.length || count !== trace.v.length || paper || afresh)) return trace;

  const silenced = [...new Set([...trace.changes.silenced, ...silent])].sort((a, b) => a - b);
  const uHat = trace.uHat.copy();
  for (const i of silenced) uHat.at(i).data.fill(0);
  const quieter = { ...trace, uHat, changes: { ...trace.changes, silenced } };
  // Of someone else's rule we have the numbers and not the code, so the paper's stands in.
  const isPapers = paper || !Object.hasOwn(site.contents.rules, trace.rule.name);
  const rule = routingOff ? "none" : isPapers ? "dynamic" : trace.rule.name;
  return rerouted(site, quieter, rule, count);
}

/** How present each output is, in the end. @param {Steps} steps */
export const lengthsOf = ({ v }) =>
  v
    .at(-1)
    .entries()
    .map(({ data }) => norm(data));

/** The voters, as `strongest` in trace_numbers.py ranks them. @param {Example} trace */
export function strongest(trace) {
  const [inputs, outputs, dimensions] = trace.uHat.shape;
  const [votes, lengths] = [trace.uHat.data, lengthsOf(trace)];
  const shares = (trace.weight ?? trace.c).at(-1).data;
  const influence = new Float64Array(inputs);
  for (const [j, { data: s }] of trace.s.at(-1).entries().entries()) {
    const weight = lengths[j] / norm(s) || 0;
    for (let pair = j, i = 0; i < inputs; pair += outputs, i++) {
      const vote = votes.subarray(pair * dimensions, (pair + 1) * dimensions);
      influence[i] += weight * Math.abs(shares[pair] * dot(vote, s));
    }
  }
  return highestFirst(range(inputs), (i) => influence[i]);
}

/** The strongest, and all whose couplings moved. @param {Example} trace @param {number[]} ranked */
function votersThatMatter(trace, ranked) {
  const [inputs, outputs] = trace.uHat.shape;
  const kept = new Set(ranked.slice(0, SHOWN_VOTERS));
  trace.c.data.forEach((share, at) => {
    if (Math.abs(share - 1 / outputs) > MOVED) kept.add(Math.floor(at / outputs) % inputs);
  });
  return [...kept].sort((a, b) => a - b);
}

/** What maths/trace.js reads. @param {Example} trace */
export function numbers(trace, excerpt = false) {
  const ranked = strongest(trace);
  const voters = excerpt ? votersThatMatter(trace, ranked) : null;
  const { rule, names, uHat, u, image, windows, model, changes, wrongParts, s, v } = trace;
  const { answers = 1, layer = "", hidden = false } = trace;
  const { voterNames = null, signal = null, tokens = null } = trace;
  const rows = (/** @type {Tensor} */ tensor) => (voters ? tensor.pick(voters) : tensor);
  const [b, c, weight] = [trace.b, trace.c, trace.weight].map((steps) =>
    steps ? Tensor.stack(steps.entries().map(rows)) : null,
  );
  return {
    ...{ rule, b, c, s, v, weight, names, voters, windows, model, changes },
    variance: trace.variance ?? null,
    inputs: uHat.length,
    strongest: voters ? ranked.filter((i) => voters.includes(i)) : ranked,
    uHat: rows(uHat),
    u: u ? rows(u) : null,
    ...{ answers, layer, hidden, voterNames, signal, tokens },
    image: image?.pictures() ?? trace.colourImage?.colourPicture() ?? null,
    wrongParts: wrongParts?.pictures(wrongParts.length) ?? null,
  };
}
