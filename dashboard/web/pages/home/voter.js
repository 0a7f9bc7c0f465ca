// @ts-check
// One voter's exact numbers.

import { range } from "../../maths/numbers.js";
import { h } from "../../ui/h.js";
import { fixed, signed } from "../../maths/format.js";
import { placeOf } from "../../maths/trace.js";

const MAX_ROWS = 10;

/**
 * @param {import("../../state/lab.js").Lab} lab @param {import("../../maths/trace.js").Trace} trace
 * @param {number} k @param {number} index
 */
export function voterCard({ text: { t, rich }, model }, trace, k, index) {
  const { names } = trace;
  const [b, c, final] = [trace.b[k][index], trace.c[k][index], trace.c[trace.last][index]];
  const outputs = range(names.length)
    .sort((x, y) => final[y] - final[x])
    .slice(0, MAX_ROWS)
    .sort((x, y) => x - y);
  const head = ["j", "b", "c", "agreement"].map((name) => h("th", {}, rich(`home.voter.${name}`)));
  const rows = outputs.map((j) =>
    h(
      "tr",
      { class: j === trace.winner && "chosen" },
      h("th", {}, names[j]),
      [signed(b[j], 4), fixed(c[j], 4), signed(trace.agreement(k, index, j), 4)].map((text) =>
        h("td", {}, text),
      ),
    ),
  );
  return [
    h("h3", {}, t("home.voter.title", { index })),
    h("p", { class: "note" }, t("home.voter.place", placeOf(model.windows, index))),
    h("table", { class: "numbers" }, h("tr", {}, head), rows),
  ];
}
