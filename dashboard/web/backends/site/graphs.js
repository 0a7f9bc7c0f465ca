// @ts-check
// Running the graphs that dashboard/hosts/site/graphs.py exports. Each is fetched when it is first needed.

import { BUILD, once } from "./files.js";
import { Tensor } from "./tensor.js";

/** @typedef {ReturnType<typeof createGraphs>} Graphs */

/** @param {(path: string) => Promise<ArrayBuffer>} read */
export function createGraphs(read) {
  const runtime = once(async () => {
    // A browser remembers a failed import for good, so this comes once the files are known to be here.
    const [wasmBinary] = await Promise.all(["vendor/ort.wasm", "vendor/ort.js"].map(read));
    const ort = await import(new URL("vendor/ort.js", BUILD).href);
    // More threads would need headers that static hosts do not send.
    Object.assign(ort.env.wasm, { wasmBinary, numThreads: 1 });
    ort.env.logLevel = "error";
    return ort;
  });

  /** The runtime has one stack, so it is given one thing to do at a time. @type {Promise<any>} */
  let last = Promise.resolve();
  /** @param {() => Promise<any>} work */
  function inTurn(work) {
    last = last.then(work, work);
    return last;
  }

  const session = once(async (name) => {
    const [ort, graph, W] = await Promise.all([
      runtime(""),
      read(`${name}.onnx`),
      name.endsWith("/votes") && read(name.replace(/votes$/, "W.bin")),
    ]);
    const externalData = W ? [{ path: "W.bin", data: W }] : [];
    return inTurn(() => ort.InferenceSession.create(graph, { externalData, logSeverityLevel: 3 }));
  });

  return {
    /** Fetch these side by side, and not one after another as they are run. @param {string[]} names */
    load: (...names) => Promise.all(names.map(session)),
    /** @param {string} name @param {Record<string, Tensor>} inputs
     * @returns {Promise<Record<string, Tensor>>} */
    async run(name, inputs) {
      const [graph, ort] = await Promise.all([session(name), runtime("")]);
      const feeds = graph.inputNames.map((/** @type {string} */ input) => [
        input,
        new ort.Tensor(inputs[input].data, inputs[input].shape),
      ]);
      const outputs = Object.entries(await inTurn(() => graph.run(Object.fromEntries(feeds))));
      return Object.fromEntries(
        outputs.map(([key, { data, dims }]) => [key, new Tensor(data, dims)]),
      );
    },
  };
}
