// @ts-check
// One voter's exact numbers.

import { context } from "../../shell/context.js";
import { h, range } from "../../shell/dom.js";
import { fixed, rich, signed, t } from "../../shell/text.js";

const MAX_ROWS = 10;

/** @param {import("../../draw/sight.js").Sight} sight @param {number} k @param {number} rank */
export function voterCard(sight, k, rank) {
  const { names } = context.model;
  const { index, type, row, column } = sight.voters[rank];
  const [b, c, agreement] = [sight.b, sight.c, sight.agreement].map((each) => each[k][rank]);
  const final = sight.c[sight.c.length - 1][rank];
  const outputs = range(names.length)
    .sort((x, y) => final[y] - final[x])
    .slice(0, MAX_ROWS)
    .sort((x, y) => x - y);
  const head = ["j", "b", "c", "agreement"].map((name) => h("th", {}, rich(`home.voter.${name}`)));
  const rows = outputs.map((j) =>
    h(
      "tr",
      { class: j === sight.winner && "chosen" },
      h("th", {}, names[j]),
      [signed(b[j], 4), fixed(c[j], 4), signed(agreement[j], 4)].map((text) => h("td", {}, text)),
    ),
  );
  return [
    h("h3", {}, t("home.voter.title", { index })),
    h("p", { class: "note" }, t("home.voter.place", { type, row, column })),
    h("table", { class: "numbers" }, h("tr", {}, head), rows),
  ];
}
