// @ts-check
// Two digits in one picture, each in its own colour.

import { attr, fill, h, svg } from "../../shell/dom.js";
import { signed, t } from "../../shell/text.js";
import { rgb } from "../../widgets/colours.js";
import { bytesOf, paintCells, picture } from "../../widgets/image.js";

const INKS = ["negative-on-black", "positive-on-black"];

/** @param {string} caption @param {string} testid */
export function tinted(caption, testid) {
  const canvas = picture(caption, null, testid);
  const words = h("figcaption", {}, caption);
  const inks = INKS.map(rgb);

  /** @param {(string | null)[] | undefined} layers  One for each colour; light adds up. */
  function show(layers = []) {
    const planes = layers.map((pixels) => bytesOf(pixels ?? ""));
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

/** A disc for each cell of voters, whose area is the support that it gives to each digit. */
export function supportMap() {
  const caption = t("claims.overlap.support");
  const map = svg("svg", { class: "pixels", role: "img", "aria-label": caption, testid: "split" });

  /** @param {{support: number[][][], centres: number[], answer: number[]} | null} two */
  function show(two) {
    if (!two) return fill(map);
    const { support, centres, answer } = two;
    const pitch = centres[1] - centres[0];
    const [start, span] = [centres[0] - pitch, pitch * (centres.length + 1)];
    attr(map, { viewBox: `${start} ${start} ${span} ${span}` });
    const most = Math.max(...support.flat(2), 1e-6);
    const cells = centres.flatMap((cy, row) =>
      centres.map((cx, column) => {
        const [a, b] = support.map((grid) => grid[row][column]);
        const discs = [a, b]
          .map((value, k) => ({ r: 0.6 * pitch * Math.sqrt(Math.max(value, 0) / most), k }))
          .sort((one, other) => other.r - one.r)
          .map(({ r, k }) => svg("circle", { cx, cy, r, style: `fill:var(--${INKS[k]})` }));
        const values = { first: answer[0], second: answer[1], a: signed(a, 3), b: signed(b, 3) };
        return svg("g", {}, svg("title", {}, t("claims.overlap.cell", values)), discs);
      }),
    );
    return fill(map, cells);
  }
  return { element: h("figure", { class: "captioned" }, map, h("figcaption", {}, caption)), show };
}
