// @ts-check
// A transport with no Python behind it. hosts/recording.py writes what it answers.

/** @typedef {{examples: any[], W: (Uint16Array | null)[] | null}} Recording */

/** @param {Recording} recording @returns {import("./calls.js").Transport} */
export function recordingTransport({ examples, W }) {
  return {
    cannot: ["draw", "compute", "decode", "train"],
    async send(call, request) {
      if (call === "trace") return examples[/** @type {{example: number}} */ (request).example];
      if (call === "weights") return { W };
      throw new Error(`A recording cannot answer "${call}"`);
    },
  };
}

/** What its numbers tell of the network that made them.
 * @param {Recording} recording @param {string} name @returns {import("./calls.js").Model} */
export function recordedModel({ examples: [first] }, name) {
  return {
    name,
    hash: first.model,
    models: [],
    names: first.names,
    dimensions: first.v[0][0].length,
    size: first.image?.width ?? 0,
    windows: first.windows,
    capsules: first.inputs,
    iterations: first.v.length,
    rule: first.rule,
    hasParts: false,
    digits: first.answers,
    clear: [],
    hard: [],
    measured: null,
    agreement: null,
    warning: null,
  };
}
