// @ts-check
// When a model should say "not sure". This repeats doubt.py, which gives the reasons and the limits.

/**
 * @param {number[]} lengths @param {import("./tensor.js").Tensor} image
 * @param {import("./tensor.js").Tensor} decoded  One picture for each digit that is named.
 * @param {import("./contents.js").ModelEntry["limits"]} limits
 */
export function doubt(lengths, image, decoded, limits) {
  if (Math.max(...lengths) < limits.length) return "short_capsules";
  const overlay = new Float64Array(image.data.length);
  const errors = decoded.entries().map(({ data }) => {
    let error = 0;
    for (let at = 0; at < overlay.length; at++) {
      overlay[at] += data[at];
      error += (Math.min(overlay[at], 1) - image.data[at]) ** 2;
    }
    return error;
  });
  return Math.min(...errors) > (limits.error ?? Infinity) ? "poor_reconstruction" : null;
}
