// @ts-check
// The calls that take computing, answered as dashboard/calls/ answers them.

import { range } from "../../maths/numbers.js";
import { highestFirst, longest } from "../../maths/vectors.js";
import { doubt } from "./doubt.js";
import { openNetwork } from "./network.js";
import { openFile } from "./opened-file.js";
import { changed, lengthsOf, numbers, rerouted, route, UNCHANGED } from "./routing.js";
import { traceBytes } from "./saved-file.js";
import { pageBytes } from "./saved-page.js";
import { sceneCall } from "./scene.js";
import { Tensor } from "./tensor.js";

/**
 * @typedef {import("./routing.js").Site} Site
 * @typedef {import("./routing.js").Example} Example
 * @typedef {import("../calls.js").Opening & {model?: string, format?: "numbers" | "npz" | "html"}} Common
 */

const HEATS = 8;
const TIMED_ROUNDS = 5;

/** @param {Site} site @param {Common & import("../calls.js").TraceRequest} request */
async function traceCall(site, request) {
  const { source = {}, change, wrongParts, whatIf, iterations, excerpt, layers } = request;
  const network = openNetwork(site, request.model, whatIf?.untrained);
  const [image] = await Promise.all([network.input(source, change), network.load("decoder")]);
  const trace = await changed(site, await network.trace(image, wrongParts), request);
  if (request.format === "npz") return asFile(await traceBytes(trace));
  if (request.format === "html")
    return asFile(await pageBytes(site, trace, request, await network.W()));

  const lengths = lengthsOf(trace);
  const { digits, limits } = network.model;
  const answers = highestFirst(range(lengths.length), (j) => lengths[j]).slice(0, digits);
  const decoded = await network.decode(trace.v.at(-1).pick(answers), answers);
  const isSet = (/** @type {any} */ choice) => choice === true || choice.length > 0;
  const isUnchanged = !iterations && !Object.values(whatIf ?? {}).some(isSet); // the limits hold for that
  return {
    ...numbers(trace, excerpt),
    decoded: decoded.pictures(digits),
    guesses: null, // a second call to this worker costs next to nothing
    doubt: isUnchanged ? doubt(lengths, image, decoded, limits) : null,
    layers: layers && trace.u ? await network.layers(image, trace.u) : null,
  };
}

/** @param {Site} site @param {Common & import("../calls.js").RouteRequest} request */
async function routeCall(site, request) {
  const {
    trace: own,
    file,
    findings,
  } = request.file
    ? await openFile(site, request.file, request)
    : { trace: await ofVotes(site, request), file: undefined, findings: [] };
  const trace = await changed(site, own, request);
  if (request.format === "npz") return asFile(await traceBytes(trace));

  const canCompare = trace.given.length && trace.v.length <= Math.max(...site.contents.iterations);
  const { rule, b, c, s, v } = canCompare ? await rerouted(site, trace, "dynamic") : trace;
  const paper = canCompare ? { rule, b, c, s, v, weight: null, variance: null } : null;
  const verdict = { given: trace.given, findings, isRoughlyChecked: true, paper };
  if (request.format !== "html") {
    const isReplaced = own.given.length > 0 && trace !== own;
    return { ...numbers(trace), ...verdict, isReplaced, file };
  }
  const inBatch = (file?.examples ?? 1) > 1; // the page holds only one
  verdict.findings = findings.map((each) => ({ ...each, details: { ...each.details, inBatch } }));
  return asFile(await pageBytes(site, trace, request, null, trace === own ? verdict : {}));
}

/** @param {Site} site @param {import("../calls.js").RouteRequest} request
 * @returns {Promise<Example>} */
async function ofVotes(site, { votes = [], rule = "dynamic", iterations }) {
  const shape = [votes.length, votes[0].length, votes[0][0].length];
  const uHat = new Tensor(Float32Array.from(votes.flat(2)), shape);
  return {
    ...(await route(site, uHat, rule, iterations ?? 3)),
    ...{ names: range(shape[1]).map(String), model: "", changes: UNCHANGED, windows: null },
  };
}

/** @param {Uint8Array} content */
const asFile = (content) => ({ content: new Tensor(content, [content.length]) });

/** @param {Site} site @param {Common & {vectors: number[][], outputs: number[]}} request */
async function decodeCall(site, { model, vectors, outputs }) {
  const tensor = new Tensor(Float32Array.from(vectors.flat()), [vectors.length, vectors[0].length]);
  const images = await openNetwork(site, model).decode(tensor, outputs);
  return { images: images.pictures(vectors.length) };
}

/** @param {Site} site @param {Common & {source: import("../calls.js").Source,
 *   changes?: import("../calls.js").Change[]}} request */
async function transformCall(site, { model, source, changes = [{}] }) {
  const network = openNetwork(site, model);
  await network.load();
  const [images, v] = /** @type {Tensor[][]} */ ([[], []]);
  for (const change of changes) {
    images.push(await network.input(source, change));
    v.push(await network.outputs(images[v.length]));
    // A long series lets other calls in between its images, so that a slider never waits for it.
    if (changes.length > 2) await new Promise((resolve) => setTimeout(resolve));
  }
  return { images: Tensor.stack(images).pictures(changes.length), v: Tensor.stack(v) };
}

/** A browser's clock is coarse, so a heat times several readings. The quickest heat counts, since
 * the first ones run while the browser is still optimising the code.
 * @param {Site} site @param {Common & {source: import("../calls.js").Source,
 *   iterations?: number}} request */
async function timingCall(site, { model, source, iterations }) {
  const network = openNetwork(site, model);
  const image = await network.input(source);
  const v = await network.outputs(image, iterations);
  const times = [];
  for (let heat = 0; heat < HEATS; heat++) {
    const start = performance.now();
    for (let round = 0; round < TIMED_ROUNDS; round++) await network.outputs(image, iterations);
    times.push((performance.now() - start) / TIMED_ROUNDS);
  }
  return { milliseconds: Math.min(...times), answer: longest(v.entries().map(({ data }) => data)) };
}

/** @type {Record<string, (site: Site, request: any) => Promise<object>>} */
export const ANSWERS = {
  weights: async (site, { model, untrained }) => ({
    W: await openNetwork(site, model, untrained).W(),
  }),
  trace: traceCall,
  route: routeCall,
  decode: decodeCall,
  transform: transformCall,
  timing: timingCall,
  scene: sceneCall,
};
