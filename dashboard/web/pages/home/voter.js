// @ts-check
// One voter's exact numbers.

import { h, range } from "../../shell/dom.js";
import { fixed, signed } from "../../shell/format.js";
import { placeOf } from "../../trace/trace.js";

const MAX_ROWS = 10;

/**
 * @param {import("../../shell/lab.js").Lab} lab @param {import("../../trace/trace.js").Trace} trace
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
