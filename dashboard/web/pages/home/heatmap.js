// @ts-check
// b or c for the strongest voters: a column for each voter and a row for each class.

import { context } from "../../shell/context.js";
import { clamp, fill, h, range } from "../../shell/dom.js";
import { fixed, rich, t } from "../../shell/text.js";
import { divergingScale } from "../../widgets/colours.js";
import { paintCells } from "../../widgets/image.js";

const FADE = 450; // milliseconds, as the links' own transition
const still = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {"b" | "c"} name @param {number} centre @param {import("./route.js").Point} point */
export function heatmap(name, centre, point) {
  const { names } = context.model;
  const toColour = divergingScale();
  const canvas = h("canvas", {
    testid: `heatmap-${name}`,
    role: "img",
    "aria-label": t(`home.heatmap.${name}`),
  });
  const cursor = h("div", { class: "cursor", hidden: true });
  const even = h("p", { class: "note over" }, t("figures.all_equal", { value: fixed(centre) }));
  const [low, high, ramp] = [h("span"), h("span"), h("span", { class: "ramp" })];
  const every = Math.ceil(names.length / 10);
  const rows = names.map((each, j) => h("span", { title: each }, j % every ? "" : each));
  const element = h(
    "figure",
    { class: "heatmap" },
    h("h3", {}, rich(`home.heatmap.${name}`)),
    h("div", { class: "legend note" }, low, ramp, high),
    h("div", { class: "rows", "aria-hidden": true }, rows),
    h("div", { class: "cells" }, canvas, cursor, even),
    h("figcaption", { class: "note" }, rich(`home.heatmap.${name}_hint`, { even: fixed(centre) })),
  );

  /** @type {number[][]} [voter][class], from −1 to 1 */
  let drawn = [];
  let frame = 0;

  /** @param {PointerEvent} event */
  function hover({ clientX, clientY }) {
    const { left, width, top } = canvas.getBoundingClientRect();
    const rank = clamp(Math.floor(((clientX - left) / width) * drawn.length), 0, drawn.length - 1);
    if (drawn.length) point(rank, clientX, Math.min(clientY, top - 310));
  }
  canvas.addEventListener("pointermove", hover);
  canvas.addEventListener("pointerdown", hover);
  canvas.addEventListener("mouseleave", () => point(null));

  /** @param {number[][]} values */
  function draw(values) {
    drawn = values;
    if (values.length)
      paintCells(canvas, values.length, names.length, (x, y) => toColour(values[x][y]));
    else paintCells(canvas, 1, 1, null);
  }

  /** @param {import("../../draw/sight.js").Sight | null} sight @param {number} k
   * @param {boolean} animate */
  function show(sight, k, animate) {
    cancelAnimationFrame(frame);
    even.hidden = !sight || k > 0;
    // One scale for all the iterations, or stepping would show no change.
    const all = sight?.[name].flat(2) ?? [];
    const reach = Math.max(0.01, ...all.map((value) => Math.abs(value - centre)));
    const bottom = name === "c" ? Math.max(centre - reach, 0) : -reach;
    fill(low, sight && fixed(bottom));
    fill(high, sight && fixed(centre + reach));
    const first = (bottom - centre) / reach;
    const stops = range(33).map((n) => `rgb(${toColour(first + ((1 - first) * n) / 32)})`);
    ramp.style.background = `linear-gradient(90deg,${stops})`;

    const to =
      sight?.[name][k].map((column) => column.map((value) => (value - centre) / reach)) ?? [];
    const [from, start] = [drawn, performance.now()];
    if (!animate || still.matches || from.length !== to.length) return draw(to);
    (function fade() {
      const done = 1 - (1 - Math.min((performance.now() - start + 16) / FADE, 1)) ** 3;
      draw(to.map((column, x) => column.map((end, y) => from[x][y] + (end - from[x][y]) * done)));
      if (done < 1) frame = requestAnimationFrame(fade);
    })();
  }

  /** @param {number | null} rank */
  function highlight(rank) {
    cursor.hidden = rank === null;
    cursor.style.width = `${100 / drawn.length}%`;
    cursor.style.left = `${(100 * (rank ?? 0)) / drawn.length}%`;
  }

  return { element, show, highlight };
}
