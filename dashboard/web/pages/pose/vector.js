// @ts-check
// A capsule's numbers as bars, each with a mark for comparison.

import { clamp, range } from "../../maths/numbers.js";
import { attr, h } from "../../ui/h.js";
import { fixed, signed } from "../../maths/format.js";

const REACH = 0.7; // a longer bar is cut off; its number is in its tooltip

/** @param {import("../../state/lab.js").Lab} lab @param {"morph" | "moved"} name */
export function vectorBars({ model, text }, name) {
  const height = (/** @type {number} */ value) => 50 * clamp(value / REACH, -1, 1);
  const columns = range(model.dimensions).map((d) => {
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
    h("h3", {}, text.rich(`pose.${name}.vector`)),
    h(
      "div",
      { class: "columns note", testid: `${name}-vector` },
      scale,
      columns.map((column) => column.element),
    ),
    h("figcaption", { class: "note" }, text.rich(`pose.${name}.vector_hint`)),
  );

  /** @param {ArrayLike<number> | undefined} values @param {ArrayLike<number> | undefined} marks */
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
