// @ts-check
// Two digits in one picture, each in its own colour.

import { attr, fill, h, svg } from "../../ui/h.js";
import { signed } from "../../maths/format.js";
import { supportByCell } from "../../maths/support.js";
import { rgb } from "../../ui/colours.js";
import { paintCells, picture } from "../../ui/picture.js";

const INKS = /** @type {const} */ (["negative", "positive"]);

/** @param {import("../../state/lab.js").Lab} lab @param {string} caption @param {string} testid */
export function tinted({ setup }, caption, testid) {
  const canvas = picture(caption, null, testid);
  const words = h("figcaption", {}, caption);
  const inks = INKS.map((ink) => rgb(setup.palettes.dark[ink]));

  /** @param {(Uint8Array | null | undefined)[] | undefined} layers  One for each colour; light adds up. */
  function show(layers = []) {
    const planes = layers.map((pixels) => pixels ?? []);
    const side = Math.sqrt(Math.max(1, ...planes.map((plane) => plane.length)));
    paintCells(canvas, side, side, (x, y) =>
      [0, 1, 2].map((channel) =>
        planes.reduce(
          (sum, plane, k) => sum + ((plane[y * side + x] ?? 0) / 255) * inks[k][channel],
          0,
        ),
      ),
    );
  }

  /** @param {string} text */
  function rename(text) {
    fill(words, text);
    attr(canvas, { "aria-label": text });
  }
  return { element: h("figure", { class: "captioned" }, canvas, words), canvas, show, rename };
}

/** A disc for each cell of voters, whose area is the support that it gives to each digit.
 * @param {import("../../state/lab.js").Lab} lab */
export function supportMap({ text: { t } }) {
  const caption = t("claims.overlap.support");
  const map = svg("svg", { class: "pixels", role: "img", "aria-label": caption, testid: "split" });

  /** @param {import("./two-digits.js").TwoDigits | null} two */
  function show(two) {
    const windows = two?.trace.windows;
    if (!two || !windows) return fill(map);
    const { trace, answer } = two;
    const support = answer.map((j) => supportByCell(trace, windows, trace.last, j));
    const [start, span] = [support[0][0].x - windows.stride, windows.stride * (windows.grid + 1)];
    attr(map, { viewBox: `${start} ${start} ${span} ${span}` });
    const most = Math.max(...support.flat().map(({ value }) => value), 1e-6);
    const cells = support[0].map(({ x: cx, y: cy }, cell) => {
      const [a, b] = support.map((grid) => grid[cell].value);
      const discs = [a, b]
        .map((value, k) => ({ r: 0.6 * windows.stride * Math.sqrt(Math.max(value, 0) / most), k }))
        .sort((one, other) => other.r - one.r)
        .map(({ r, k }) => svg("circle", { cx, cy, r, style: `fill:var(--${INKS[k]}-on-black)` }));
      const values = { first: answer[0], second: answer[1], a: signed(a, 3), b: signed(b, 3) };
      return svg("g", {}, svg("title", {}, t("claims.overlap.cell", values)), discs);
    });
    return fill(map, cells);
  }
  return { element: h("figure", { class: "captioned" }, map, h("figcaption", {}, caption)), show };
}
