// @ts-check
// Measuring the ink of an image. capsule_core/analysis/shape.py defines the measures, and takes them
// over a whole data set.

export const PROPERTIES = ["thickness", "slant", "width", "height", "x", "y"];

/** In the order of PROPERTIES. @param {number[]} ink  Row by row, from 0 to 1.
 * @param {number} side  The width of a row. */
export function measure(ink, side) {
  /** @param {(x: number, y: number) => number} value */
  const total = (value) =>
    ink.reduce((sum, level, at) => sum + level * value(at % side, Math.floor(at / side)), 0);
  const mass = Math.max(
    total(() => 1),
    1e-6,
  );
  const [cx, cy] = [total((x) => x) / mass, total((_, y) => y) / mass];
  // A pixel is a unit square and not a point, which adds 1/12 to each variance.
  const xx = total((x) => (x - cx) ** 2) / mass + 1 / 12;
  const yy = total((_, y) => (y - cy) ** 2) / mass + 1 / 12;
  const xy = total((x, y) => (x - cx) * (y - cy)) / mass;

  /** @type {(x: number, y: number) => number} */
  const at = (x, y) => (x < 0 || y < 0 || x >= side || y >= side ? 0 : ink[y * side + x]);
  let outline = 0;
  for (let y = 0; y <= side; y++)
    for (let x = 0; x <= side; x++) {
      const [falling, rising] = [at(x, y) - at(x - 1, y - 1), at(x, y - 1) - at(x - 1, y)];
      outline += Math.sqrt((falling ** 2 + rising ** 2) / 2);
    }
  const [width, height] = [Math.sqrt(12 * (xx - xy ** 2 / yy)), Math.sqrt(12 * yy)];
  return [(2 * mass) / Math.max(outline, 1e-6), -xy / yy, width, height, cx, cy];
}
