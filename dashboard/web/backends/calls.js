// @ts-check
// All that a page can ask of a back end. In Python, dashboard/calls/ answers these.

import { base64Of } from "../maths/image.js";
import { Trace } from "../maths/trace.js";

/**
 * @typedef {import("../maths/image.js").Image} Image
 * @typedef {{strokes?: number[][][], pixels?: string}} Source  A digit: pen strokes, or an image.
 * @typedef {{routingOff: boolean, untrained: boolean, voters: number[], types: number[],
 *   cells: number[]}} WhatIf
 * @typedef {{code: string, message?: string, details?: Record<string, string | number>}} Fault
 * @typedef {{pixels: string, label: number, labels: number[]}} Sample  A pair has two `labels`.
 *
 * @typedef {object} Transport  How one host carries calls.
 * @property {(call: string, request: object, file?: ArrayBuffer) => Promise<any>} send
 * @property {(file: File, model: string, signal: AbortSignal, progress: (done: number) => void)
 *   => Promise<any>} [picture]  Cleans up a photo or a scan, where the host can.
 * @property {Ability[]} [cannot]
 *
 * @typedef {object} Model
 * @property {string} name
 * @property {Ability[]} [cannot]
 * @property {string} hash
 * @property {string[]} models  All that are offered.
 * @property {string[]} names  Of its classes.
 * @property {number} dimensions
 * @property {number} size  Of its input, in pixels.
 * @property {import("../maths/trace.js").Windows} windows
 * @property {number} capsules
 * @property {number} iterations
 * @property {import("../maths/trace.js").Rule} rule
 * @property {Record<string, {loops: boolean}>} [comparedRules]  Those that pages set side by side,
 *   and that the Train page offers.
 * @property {boolean} hasParts  Whether its single votes can be decoded.
 * @property {boolean} [hasVoteLoss]  Whether they were taught to draw the digit.
 * @property {boolean} [loops]  Whether its last iteration can differ from its first.
 * @property {boolean} [isTemporary]  From the Train page, and so kept only for a while.
 * @property {number} digits  How many of the longest capsules are its answer.
 * @property {Sample[]} clear
 * @property {Sample[]} hard
 * @property {Record<string, number | null> | null} measured  From its survey.
 * @property {Agreement | null} agreement
 * @property {Fault | null} warning
 *
 * @typedef {object} Agreement  What experiments/agreement.py measured on a network of parts.
 * @property {number} digits
 * @property {Record<string, {fell: number, held: number}>} one_wrong_part
 * @property {{gives_way_at: number}} many_wrong_parts
 * @property {Record<string, number>} equivariance
 * @property {Record<string, {pixels: string}>} cases
 *
 * @typedef {{thickness?: number, shear?: number, scale?: number, rotation?: number, x?: number,
 *   y?: number}} Change
 * @typedef {{iterations?: number | null, whatIf?: WhatIf, paper?: boolean, afresh?: boolean}} Rerouting
 * @typedef {{origin?: string, view?: object}} Opening  What an HTML file is headed with and opens on.
 * @typedef {Rerouting & {source?: Source, model?: string, change?: Change, excerpt?: boolean,
 *   layers?: boolean, guesses?: boolean, wrongParts?: {voter: number, source: Source | null}[],
 *   example?: number, swapAxes?: boolean}} TraceRequest
 *   It has a source if the back end can draw, and else names one of its examples.
 * @typedef {Rerouting & {votes?: number[][][], rule?: string, file?: ArrayBuffer,
 *   example?: number, swapAxes?: boolean}} RouteRequest
 * @typedef {{count: number, spread: number[], directions: number[][]}} RealPoses
 *   How a class's real capsules vary, and which way they get thicker, more slanted and wider.
 * @typedef {{split: string, reconstructionError: number, largestCoupling: number,
 *   counts: number[][], mistakes: Sample[], mistakenFor: number[],
 *   silence: {longest: number[], silent: number[], count: number} | null}} Survey
 *   `counts` is by true class.
 * @typedef {{parameters: number, config: any, recipe: any, fineTuning: any, kept: number | null,
 *   keepsLast: boolean, reconstructs: boolean, history: Record<string, number>[],
 *   survey: Survey | null}} Card  See calls/results.py.
 * @typedef {{claims: any, card: Card, poses: {poses: (RealPoses | null)[]}}} Results
 * @typedef {{model: string, step: number, loss: number, accuracy: number, coupling: number}} Frame
 *   A network in training, and how it does on held-out digits.
 * @typedef {{steps: number[], heldOut: number, place: number, frames: Frame[]}} Run
 *   `steps` are those of all its frames to come, and `place` is in the queue, or 0.
 * @typedef {keyof typeof ABILITIES} Ability
 * @typedef {ReturnType<typeof backendOn>} Backend
 */

/** What a back end can do, unless its transport, its model or an opened file says that it cannot. */
const ABILITIES = {
  /** Route any digit that the user draws. */
  draw: true,
  /** Route again with something changed, open a file of votes, and write a trace file. */
  compute: true,
  /** Look inside a network of ours: its decoder, its windows and its untrained twin. */
  decode: true,
  /** Give W. */
  weights: true,
  /** Train with the user's choices. The site can only replay one run. */
  train: true,
};
/** @type {Ability[]} */
const A_FILE_CANNOT = ["draw", "decode", "weights"];

/** An InputError, as it reaches a page. */
export class Refusal extends Error {
  /** @param {Fault} fault */
  constructor({ code, message, details = {} }) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

/** With its images as text. @param {import("../maths/scene/reading.js").Request} request */
export function sceneMessage({ image, symbols = [], probe }) {
  const asText = (/** @type {Image} */ { width, data }) => ({ width, pixels: base64Of(data) });
  const taught = symbols.map(({ name, examples }) => ({ name, examples: examples.map(asText) }));
  return { image: asText(image), symbols: taught, ...(probe && { probe }) };
}

/** @param {Transport} transport @param {string | null} model @returns {Promise<Model>} */
export const about = (transport, model) => transport.send("about", { model });

/**
 * @param {Transport} transport @param {Model} model  Whom to ask, unless a request says.
 * @param {{name: string, content: ArrayBuffer} | null} [opened]  Its traces stand in for the model's.
 */
export function backendOn(transport, model, opened) {
  /** @param {string} call @param {Record<string, any>} request */
  const ask = (call, { file, ...request }) =>
    transport.send(call, { model: model.name, ...request }, file);
  /** @param {object} request */
  const askTrace = (request) =>
    opened ? ask("route", { ...request, file: opened.content }) : ask("trace", request);
  const lacking = [transport.cannot, model.cannot, opened && A_FILE_CANNOT].flatMap((c) => c ?? []);
  return {
    /** Where its traces come from. */
    name: opened?.name ?? model.name,
    can: { ...ABILITIES, ...Object.fromEntries(lacking.map((ability) => [ability, false])) },
    picture: transport.picture,
    /** @param {string | null} name */
    about: (name) => about(transport, name),
    /** The same back end, for another model. @param {Model} other @returns {any} */
    on: (other) => backendOn(transport, other),
    /** Each voter's W, flat and in half precision. A recording may lack some, or all.
     * @param {{untrained: boolean}} request @returns {Promise<(Uint16Array | null)[] | null>} */
    weights: async (request) => (await ask("weights", request)).W,
    /** @param {TraceRequest} request */
    trace: async (request) => new Trace(await askTrace(request)),
    /** @param {RouteRequest} request */
    route: async (request) => new Trace(await ask("route", request)),
    /** A trace as the bytes of a file.
     * @param {TraceRequest & Opening} request @param {"npz" | "html"} format
     * @returns {Promise<Uint8Array<ArrayBuffer>>} */
    saved: async (request, format) => (await askTrace({ ...request, format })).content,
    /** @param {{vectors: ArrayLike<number>[], outputs: number[], model?: string}} request
     * @returns {Promise<Image[]>} */
    async decode(request) {
      const vectors = request.vectors.map((vector) => Array.from(vector));
      return (await ask("decode", { ...request, vectors })).images;
    },
    /** The source under each change, and its v. `model` may be one of the claims', as "claims/cnn".
     * @param {{source: Source, changes?: Change[], model?: string}} request
     * @returns {Promise<{images: Image[], v: Float32Array[][]}>} */
    transform: (request) => ask("transform", request),
    /** What the network of poses computes for an image. maths/scene/scene.js reads the reply.
     * @param {import("../maths/scene/reading.js").Request} request
     * @returns {Promise<import("../maths/scene/scene.js").Reply>} */
    scene: (request) => ask("scene", sceneMessage(request)),
    /** How long one reading takes. The site has graphs for 1, 3 and 10 iterations.
     * @param {{source: Source, model: string, iterations?: number}} request
     * @returns {Promise<{milliseconds: number, answer: number}>} */
    timing: (request) => ask("timing", request),
    /** A run so far. It trains towards the frame for as long as this is asked every second or so.
     * @param {{choices: object, frame: number}} request @returns {Promise<Run>} */
    train: (request) => ask("train", request),
    /** @param {string} model  A frame's. @returns {Promise<Uint8Array<ArrayBuffer>>} */
    checkpoint: async (model) => (await ask("checkpoint", { model })).content,
    /** What was measured beforehand. The language and the theme are for its charts.
     * @template {keyof Results} Of
     * @param {{of: Of, language?: string, theme?: string}} request @returns {Promise<Results[Of]>} */
    results: (request) => ask("results", request),
  };
}
