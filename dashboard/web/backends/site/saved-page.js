// @ts-check
// A trace as one HTML file. hosts/html_file.py gives the page, and this its recording.

import { base64Of } from "../../maths/image.js";
import { range } from "../../maths/numbers.js";
import { numbers, strongest } from "./routing.js";
import { pack, Tensor } from "./tensor.js";

/**
 * @param {import("./routing.js").Site} site @param {import("./routing.js").Example} trace
 * @param {import("../calls.js").Opening} opening
 * @param {Tensor | null} W  A row for each voter. As many of the strongest are kept as there is room for.
 * @param {object} verdict  On someone else's numbers.
 */
export async function pageBytes({ read }, trace, { origin, view }, W, verdict = {}) {
  const { before, after, parts, room, leastRows } = await new Response(
    await read("saved-page.json"),
  ).json();
  const example = {
    ...numbers(trace),
    given: [],
    findings: [],
    paper: null,
    ...verdict,
    file: { examples: 1 },
  };
  const used = pack(example).buffers.reduce((all, { byteLength }) => all + byteLength, 0);
  const fitting = W ? Math.floor((room - used) / W.at(0).data.byteLength) : 0;
  const kept = new Set(strongest(trace).slice(0, Math.max(fitting, leastRows)));
  const rows = W && range(W.length).map((i) => (kept.has(i) ? W.at(i) : null));

  const { text, buffers } = pack({
    ...parts,
    origin,
    view,
    recording: { examples: [example], W: rows },
  });
  const pieces = [new TextEncoder().encode(text), ...buffers];
  const frame = new Blob(pieces.flatMap((piece) => [Uint32Array.of(piece.byteLength), piece]));
  const packed = new Response(frame.stream().pipeThrough(new CompressionStream("gzip")));
  const content = base64Of(new Uint8Array(await packed.arrayBuffer()));
  return new TextEncoder().encode(before + content + after);
}
