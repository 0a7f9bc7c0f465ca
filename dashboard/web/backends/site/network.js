// @ts-check
// One exported network, and what dashboard/calls/ asks of one.

import { range } from "../../maths/numbers.js";
import { placeOf } from "../../maths/trace.js";
import { highestFirst, norm, sum } from "../../maths/vectors.js";
import { Refusal } from "../calls.js";
import { modelIn } from "./contents.js";
import { inputImage } from "./ink.js";
import { QUANTITIES, route, ruleGraph, UNCHANGED } from "./routing.js";
import { Tensor } from "./tensor.js";

/**
 * @typedef {import("../calls.js").Source} Source
 * @typedef {NonNullable<import("../calls.js").TraceRequest["wrongParts"]>} WrongParts
 */

const SHOWN_MAPS = 32; // as in calls/layers.py

/** @param {import("./routing.js").Site} site @param {string | null} [name] */
export function openNetwork(site, name, untrained = false) {
  const model = modelIn(site.contents, name);
  const { size, margin, windows } = model;
  const folder = untrained ? model.untrained : model.folder;
  /** @param {string} graph @param {Record<string, Tensor>} inputs */
  const run = (graph, inputs) => site.graphs.run(`${folder}/${graph}`, inputs);
  /** @param {Tensor} image */
  const encode = async (image) => (await run("encoder", { images: image.lifted(2) })).u.at(0);

  /** The same window of another digit, or else the voter's own part, turned.
   * @param {WrongParts[number]} part @param {Tensor} image */
  function seen({ voter, source }, image) {
    if (voter >= windows.types * windows.grid ** 2)
      throw new Refusal({ code: "other", message: `There is no voter ${voter}.` });
    const [{ top, left }, side] = [placeOf(windows, voter), windows.size];
    const { data } = source ? inputImage(source, size, margin) : image;
    const part = new Float32Array(side * side).map((_, at) => {
      const [x, y] = [at % side, Math.floor(at / side)];
      const [row, column] = source ? [y, x] : [x, side - 1 - y];
      return data[(top + row) * size + left + column];
    });
    return new Tensor(part, [side, side]);
  }

  /** @param {Tensor} image @param {WrongParts} [wrong]
   * @returns {Promise<import("./routing.js").Example>} */
  async function trace(image, wrong = [], iterations = model.iterations) {
    const u = await encode(image);
    const parts = wrong.map((part) => seen(part, image));
    for (const [n, { voter }] of wrong.entries())
      u.at(voter).data.set((await encode(parts[n])).at(placeOf(windows, voter).type).data);
    const uHat = (await run("votes", { u: u.lifted() })).u_hat.at(0);
    return {
      ...(await route(site, uHat, model.rule, iterations)),
      ...{ u, image, windows, names: model.names, answers: model.digits },
      given: wrong.length ? [] : [...QUANTITIES],
      model: untrained ? "" : model.hash,
      changes: { ...UNCHANGED, untrained, misled: wrong.map(({ voter }) => voter) },
      wrongParts: parts.length ? Tensor.stack(parts) : undefined,
    };
  }

  return {
    model,
    trace,
    /** All that it takes to read a digit. @param {string[]} more */
    load: (...more) =>
      model.hasCapsules
        ? site.graphs.load(
            ...["encoder", "votes", ...more].map((graph) => `${folder}/${graph}`),
            ruleGraph(site, model.rule, model.iterations),
          )
        : site.graphs.load(`${folder}/whole`),

    /** @param {Source} source @param {import("../calls.js").Change} [wanted] */
    async input(source, wanted = {}) {
      const image = inputImage(source, size, margin);
      const { thickness = 0, shear = 0, scale = 1, rotation = 0, x = 0, y = 0 } = wanted;
      if (scale === 1 && ![thickness, shear, rotation, x, y].some(Boolean)) return image;
      const change = new Tensor(Float32Array.of(thickness, shear, scale, rotation, x, y), [6]);
      const inputs = { images: image.lifted(2), change };
      return (await site.graphs.run(`changes/${size}`, inputs)).changed.at(0).at(0);
    },

    /** A row for each voter, in half precision. */
    async W() {
      const bits = new Uint16Array(await site.read(`${folder}/W.bin`));
      const voters = windows.types * windows.grid ** 2;
      return new Tensor(bits, [voters, bits.length / voters]);
    },

    /** (J, D). @param {Tensor} image @param {number} [iterations] */
    outputs: async (image, iterations) =>
      model.hasCapsules
        ? (await trace(image, [], iterations)).v.at(-1)
        : (await run("whole", { images: image.lifted(2) })).v.at(0),

    /** (n, D), each as the capsule of its output: -> (n, 1, H, W).
     * @param {Tensor} vectors @param {number[]} outputs */
    async decode(vectors, outputs) {
      const classes = new Tensor(Int32Array.from(outputs), [outputs.length]);
      return (await run("decoder", { vectors, outputs: classes })).images;
    },

    /** As calls/layers.py gives them. @param {Tensor} image @param {Tensor} u */
    async layers(image, u) {
      const maps = (await run("maps", { images: image.lifted(2) })).maps.at(0);
      const totals = maps.entries().map(({ data }) => sum(Array.from(data)));
      const filters = highestFirst(range(maps.length), (n) => totals[n]).slice(0, SHOWN_MAPS);
      const lengths = Float32Array.from(u.entries(), ({ data }) => norm(data));
      return {
        maps: new Tensor(maps.pick(filters).data, [filters.length, maps.at(0).data.length]),
        filters,
        lengths: new Tensor(lengths, [windows.types, windows.grid ** 2]),
        all: model.layers,
      };
    },
  };
}
