// @ts-check
// A capsule's numbers as bars, each with a mark for comparison.

import { context } from "../../shell/context.js";
import { attr, clamp, h, range } from "../../shell/dom.js";
import { fixed, signed } from "../../shell/text.js";

const REACH = 0.7; // a longer bar is cut off; its number is in its tooltip

/** @param {string} testid @param {Node} title @param {Node} hint */
export function vectorBars(testid, title, hint) {
  const height = (/** @type {number} */ value) => 50 * clamp(value / REACH, -1, 1);
  const columns = range(context.model.dimensions).map((d) => {
    const [bar, mark] = [h("i"), h("u")];
    return { bar, mark, element: h("div", {}, bar, mark, h("span", {}, d)) };
  });
  const scale = h(
    "div",
    { class: "scale" },
    [REACH, 0, -REACH].map((y) => h("span", {}, fixed(y, 1))),
  );
  const element = h(
    "figure",
    { class: "vector" },
    h("h3", {}, title),
    h(
      "div",
      { class: "columns note", testid },
      scale,
      columns.map((column) => column.element),
    ),
    h("figcaption", { class: "note" }, hint),
  );

  /** @param {number[] | undefined} values @param {number[] | undefined} marks */
  function show(values, marks) {
    columns.forEach(({ element, bar, mark }, d) => {
      const y = height(values?.[d] ?? 0);
      attr(element, { title: values && signed(values[d], 4) });
      attr(bar, { style: `bottom:${50 + Math.min(y, 0)}%;height:${Math.abs(y)}%` });
      attr(mark, { style: `bottom:${50 + height(marks?.[d] ?? 0)}%` });
    });
  }
  return { element, show };
}
