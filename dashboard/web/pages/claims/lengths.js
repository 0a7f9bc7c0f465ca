// @ts-check
// Ten lengths as upright bars.

import { range } from "../../maths/numbers.js";
import { attr, h } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";

const DIGITS = 10;

/** @param {import("../../state/lab.js").Lab} lab
 * @param {string} testid */
export function lengthBars(lab, testid) {
  const { t } = lab.text;
  const columns = range(DIGITS).map((digit) => {
    const [bar, before] = [h("i"), h("u", { hidden: true })];
    return { bar, before, element: h("div", {}, h("div", {}, bar, before), digit) };
  });
  const element = h(
    "div",
    { class: "lengths", role: "img", testid },
    columns.map((column) => column.element),
  );

  /**
   * @param {number[] | undefined} values
   * @param {number[]} [marked]  These digits take the first and the second colour.
   * @param {number[]} [earlier]  Drawn as ticks, for comparison.
   */
  function show(values, marked = [], earlier) {
    const words = columns.map(({ bar, before, element: column }, digit) => {
      const length = values?.[digit] ?? 0;
      const title = t("claims.length", { digit, length: fixed(length) });
      bar.style.height = `${100 * length}%`;
      before.hidden = !earlier;
      before.style.bottom = `${100 * (earlier?.[digit] ?? 0)}%`;
      attr(column, { title: values && title, class: ["first", "second"][marked.indexOf(digit)] });
      return title;
    });
    attr(element, { "aria-label": values ? words.join("; ") : t("draw.nothing") });
  }
  show(undefined);
  return { element, show };
}
