// @ts-check
// Beneath the diagram: how few voters decide, and the numbers behind the links.

import { fixed, percent } from "../../maths/format.js";
import { votersForHalf } from "../../maths/progress.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { chosenIteration, chosenOutput } from "../../state/digit.js";
import { scaleFor } from "../../ui/colours.js";
import { Fold } from "../../ui/controls.js";
import { h, halves, note, useLab } from "../../ui/h.js";
import { Heatmap } from "../../ui/heatmap.js";
import { PageLink } from "../../ui/page-link.js";
import { classTicks } from "../../ui/plot.js";
import { pointAtVoter } from "../../views/couplings/voter.js";

/** @typedef {{trace: import("../../maths/trace.js").Trace | null}} Props */

const DECISIVE = 3; // even shares, for the median image's largest coupling
const ABOVE = 310; // pixels, so that a voter's numbers do not cover the heatmap

/** @param {Props} props */
export function Footnote({ trace }) {
  const { t, model } = useLab();
  const n = trace && votersForHalf(trace);
  const values = { n: n ?? SHOWN_VOTERS, all: model.capsules, name: trace?.names[trace.winner] };
  const share = trace && t(n ? "home.half" : "home.no_half", values);
  const why = h(
    PageLink,
    { to: "story", carrying: () => ({ step: "support" }), class: "unsaved", testid: "why-half" },
    t("home.why"),
  );
  return h(
    "div",
    { class: "footnote" },
    note(h("span", { testid: "share" }, share), " ", why),
    h(Fold, { name: "home.numbers", title: t("home.numbers") }, h(Numbers, { trace })),
  );
}

/** @param {Props} props */
function Numbers({ trace }) {
  const { t, model } = useLab();
  const { largestCoupling, routingChangesWinner: changed } = model.measured ?? {};
  const remarks = [
    model.loops && changed != null && t("home.rarely", { share: percent(changed, 1) }),
    Number(largestCoupling) >= DECISIVE / model.names.length && t("home.decisive"),
  ];
  const everyVoter = { to: "routing", carrying: () => ({ arrangement: "type" }) };
  const links = [
    h(
      PageLink,
      { ...everyVoter, testid: "to-routing" },
      t("home.to_routing", { all: model.capsules }),
    ),
    " · ",
    h(PageLink, { to: "agreement", testid: "to-agreement" }, t("home.to_agreement")),
  ];
  return [
    halves(h(Strongest, { trace, name: "c" }), h(Strongest, { trace, name: "b" })),
    note(
      remarks.map((remark) => remark && `${remark} `),
      h("span", { class: "unsaved" }, links),
    ),
  ];
}

/** b or c, with a column for each of the strongest voters. @param {Props & {name: "b" | "c"}} props */
function Strongest({ trace, name }) {
  const lab = useLab();
  const { names } = lab.model;
  const centre = name === "c" ? 1 / names.length : 0;
  const voters = trace?.strongest.slice(0, SHOWN_VOTERS) ?? [];
  const [k, column] = [
    trace ? chosenIteration(lab, trace) : 0,
    voters.indexOf(lab.pointed.value ?? -1),
  ];
  const isFlat = k === 0 && trace?.startsEven;
  return h(Heatmap, {
    testid: `heatmap-${name}`,
    point: (cell, { x, y, offsetY }) =>
      pointAtVoter(lab, trace, cell && voters[cell.column], { x, y: y - offsetY - ABOVE }),
    grid: trace && {
      name: `home_${name}`,
      values: { even: fixed(centre) },
      of: trace,
      columns: { count: voters.length },
      rows: { count: names.length, ticks: classTicks(names) },
      value: (rank, j) => trace[name][k][voters[rank]][j],
      scale: scaleFor(
        trace[name].flatMap((rows) => voters.map((i) => rows[i])),
        centre,
      ),
      marked: column < 0 ? null : { column, row: chosenOutput(lab, trace) },
      note: isFlat ? lab.t("figures.all_equal", { value: fixed(centre) }) : undefined,
    },
  });
}
