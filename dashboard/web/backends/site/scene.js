// @ts-check
// The call "scene", answered by the graphs that Python exports from calls/scene.py.

import { bytesOf } from "../../maths/image.js";
import { range } from "../../maths/numbers.js";
import { Tensor } from "./tensor.js";

/**
 * @typedef {import("./routing.js").Site} Site
 * @typedef {ReturnType<typeof import("../calls.js").sceneMessage>} Request
 */

const NO_PROBE = [0, 0, 1, 0];

/** The pen asks with the same symbols many times a second.
 * @type {{of: string, memory: Record<string, Tensor>} | undefined} */
let last;

/** @param {Request["image"]} image */
function tensorOf({ width, pixels }) {
  const levels = Float32Array.from(bytesOf(pixels), (level) => level / 255);
  return new Tensor(levels, [1, levels.length / width, width]);
}

/** As PoseNet joins them: symbols along the first axis, and each one's examples along the third.
 * @param {Tensor[][]} symbols  Each example is (1, G, M, K). */
function joined(symbols) {
  const most = Math.max(...symbols.map((examples) => examples.length));
  const [, guesses, parts, numbers] = symbols[0][0].shape;
  const pieces = symbols.flatMap((examples) =>
    range(guesses).flatMap((g) =>
      range(most).map((n) => examples[n % examples.length].at(0).at(g)),
    ),
  );
  return new Tensor(Tensor.stack(pieces).data, [symbols.length, guesses, most * parts, numbers]);
}

/** @param {Site} site @param {Request["symbols"]} symbols */
async function memoryOf({ graphs, contents }, symbols) {
  if (!symbols.length) {
    const [keys, W] = contents.blankMemory.map(Tensor.zeros);
    W.data.fill(1);
    return { keys, W };
  }
  const remember = (/** @type {Request["image"]} */ example) =>
    graphs.run("poses/remember", { image: tensorOf(example) });
  const all = await Promise.all(symbols.map(({ examples }) => Promise.all(examples.map(remember))));
  const [keys, W] = ["keys", "W"].map((name) =>
    joined(all.map((examples) => examples.map((memory) => memory[name]))),
  );
  return { keys, W };
}

/** @param {Site} site @param {Request} request */
export async function sceneCall(site, { image, symbols = [], probe = NO_PROBE }) {
  const of = JSON.stringify(symbols);
  const memory = last?.of === of ? last.memory : await memoryOf(site, symbols);
  last = { of, memory };
  const inputs = { image: tensorOf(image), probe: new Tensor(Float32Array.from(probe), [4]) };
  return {
    names: [..."0123456789", ...symbols.map(({ name }) => name)],
    tensors: await site.graphs.run("poses/parse", { ...inputs, ...memory }),
    rule: site.contents.poseRule,
  };
}
