// @ts-check
// A trace as a file, as trace_file.py writes it.

import { archiveBytes } from "./npz.js";
import { QUANTITIES, STEPS } from "./routing.js";

/** @param {string} rule */
export const formatVersion = (rule) => (["dynamic", "none"].includes(rule) ? 1 : 2);

/** @param {import("./routing.js").Example} trace */
export function traceBytes(trace) {
  const { rule, changes, windows, given, u, image, wrongParts } = trace;
  const { answers = 1, layer, hidden, colourImage, signal, tokens, voterNames } = trace;
  return archiveBytes({
    format_version: formatVersion(rule.name),
    model: trace.model,
    class_names: trace.names,
    iterations: trace.v.length,
    routed: rule.name !== "none",
    rule: rule.name,
    ...(changes.untrained && { untrained: true }),
    ...(changes.silenced.length > 0 && { silenced: changes.silenced }),
    ...(changes.misled.length > 0 && { misled: changes.misled }),
    ...(windows && { windows: [windows.types, windows.grid, windows.size, windows.stride] }),
    ...(given.length < QUANTITIES.length && { given }),
    ...(answers !== 1 && { answers }),
    ...(layer && { layer }),
    ...(hidden && { hidden }),
    ...(tokens && { tokens }),
    ...(voterNames && { voter_names: voterNames }),
    u_hat: trace.uHat,
    ...Object.fromEntries(STEPS.flatMap((name) => (trace[name] ? [[name, trace[name]]] : []))),
    ...(u && { u }),
    ...(image && { image: image.lifted() }),
    ...(colourImage && { colour_image: colourImage }),
    ...(signal && { signal }),
    ...(wrongParts && { wrong_parts: wrongParts }),
  });
}
