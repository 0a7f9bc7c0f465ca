// @ts-check
// What a CapsNet makes of two digits laid over each other.

import { base64Of } from "../../maths/image.js";
import { dot } from "../../maths/vectors.js";

/** @typedef {Awaited<ReturnType<typeof readTwo>>} TwoDigits */

export const MODEL = "overlap";

/**
 * The second digit lies x pixels right of the first and y below it. `answer` and `decoded` are the
 * two longest capsules, the first digit's first.
 * @param {Pick<import("../../state/lab.js").Lab, "backend">} lab
 * @param {import("../../state/view.js").Source[]} sources @param {number} x @param {number} y
 */
export async function readTwo({ backend }, sources, x, y) {
  // Each goes half the way, so that both stay where digits lay in training.
  const back = { x: -Math.floor(x / 2), y: -Math.floor(y / 2) };
  const shifts = [back, { x: x + back.x, y: y + back.y }];
  const placed = sources.map((source, k) =>
    backend.transform({ source, changes: [shifts[k]], model: MODEL }),
  );
  const parts = (await Promise.all(placed)).map(({ images }) => images[0]);
  const image = parts[0].map((byte, at) => Math.min(byte + parts[1][at], 255)); // as in MultiMNIST
  const trace = await backend.trace({ source: { pixels: base64Of(image) }, model: MODEL });
  // Otherwise the two would swap colours whenever one grew longer than the other.
  const fit = (/** @type {number} */ k) =>
    dot(trace.decoded[k], parts[0]) + dot(trace.decoded[1 - k], parts[1]);
  const order = fit(1) > fit(0) ? [1, 0] : [0, 1];
  const [answer, decoded] = [
    order.map((k) => trace.ranked()[k]),
    order.map((k) => trace.decoded[k]),
  ];
  return { parts, image, trace, answer, decoded, lengths: trace.lengths[trace.last] };
}
