// @ts-check
// One voter's exact numbers, beside the pointer.

import { fixed, signed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { placeOf } from "../../maths/trace.js";
import { highestFirst } from "../../maths/vectors.js";
import { chosenIteration, chosenOutput } from "../../state/digit.js";
import { h, note, useLab } from "../../ui/h.js";
import { showTooltip } from "../../ui/overlays.js";
import { numberTable } from "../../ui/table.js";

/** @typedef {import("../../maths/trace.js").Trace} Trace */

const MAX_ROWS = 10;

/** Mark a voter in every view and show its numbers. Null stops that.
 * @param {import("../../state/lab.js").Lab} lab @param {Trace | null} trace
 * @param {number | null} i @param {{x: number, y: number}} [at] */
export function pointAtVoter(lab, trace, i, at) {
  lab.pointed.value = i;
  showTooltip(lab, trace && i !== null && h(VoterNumbers, { trace, i }), at);
}

/** @param {{trace: Trace, i: number}} props */
function VoterNumbers({ trace, i }) {
  const lab = useLab();
  const { t, rich, model } = lab;
  const k = chosenIteration(lab, trace);
  const outputs = highestFirst(range(trace.names.length), (j) => trace.c[trace.last][i][j])
    .slice(0, MAX_ROWS)
    .sort((one, other) => one - other);
  const rows = outputs.map((j) => ({
    name: trace.names[j],
    class: j === chosenOutput(lab, trace) && "chosen",
    cells: [
      signed(trace.b[k][i][j], 4),
      fixed(trace.c[k][i][j], 4),
      signed(trace.agreement(k, i, j), 4),
    ],
  }));
  const head = ["j", "b", "c", "agreement"].map((name) => rich(`home.voter.${name}`));
  return [
    h("h3", {}, t("home.voter.title", { index: i })),
    note(t("home.voter.place", placeOf(model.windows, i))),
    numberTable(head, rows),
  ];
}
