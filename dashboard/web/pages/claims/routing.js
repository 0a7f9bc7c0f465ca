// @ts-check
// Claim 7: what routing adds.

import { fixed, percent, whole } from "../../maths/format.js";
import { inked } from "../../state/digit.js";
import { h, halves, note, stack, useFollow, useLab } from "../../ui/h.js";
import { Heatmap } from "../../ui/heatmap.js";
import { showTooltip } from "../../ui/overlays.js";
import { classTicks } from "../../ui/plot.js";
import { charts, fairness, HowWeKnow, inPoints, part, table, verdict } from "./evidence.js";

const SHOWN_VOTERS = 12;

/** @param {import("./evidence.js").Claim} claim */
export function Routing(claim) {
  const lab = useLab();
  const { t, rich } = lab;
  const { rows, couplings, rates, testImages, iterations } = claim.evidence;
  const testName = (/** @type {string} */ test) => t(`claims.routing.tests.${test}`);
  const [usual, ours, even] = Object.values(couplings).map((each) => fixed(each));
  const off = rows.map((/** @type {any} */ row) => percent(row.means.no_routing, 2));
  const [singles, pairs] = rows
    .slice(1)
    .map((/** @type {any} */ row) => inPoints(row.differences.capsnet).mean);
  const method = [
    fairness(lab, claim)[0],
    rich("claims.routing.method", {
      usual: rates.usual_rate,
      ours: rates.capsnet,
      tested: whole(testImages),
    }),
    t("claims.routing.recipe", { usual: off[0], ours: off[1] }),
    rich("claims.routing.couplings", { usual, ours, even }),
  ];
  return [
    verdict(lab, claim, t("claims.routing.gap", { singles, pairs })),
    h(
      "div",
      { class: "sizes" },
      Object.keys(couplings).map((variant) => h(Couplings, { variant })),
    ),
    note(rich("claims.routing.hint")),
    part(lab, "iterations", h(InPoses, { iterations })),
    h(HowWeKnow, { ...claim, method, testName }, charts(claim)),
  ];
}

/** What the iterations change in the network of poses. @param {{iterations: any}} props */
function InPoses({ iterations }) {
  const { t } = useLab();
  const tasks = ["alone", "three_on_a_sheet"];
  /** @type {number[][]} */
  const scores = tasks.map((task) => Object.values(iterations[task]));
  const rows = tasks.map((task, n) => ({
    name: t(`claims.routing.in_poses.${task}`),
    cells: scores[n].map((score) => percent(score, 1)),
  }));
  const counts = Object.keys(iterations.alone).map((r) =>
    t("claims.routing.in_poses.after", { r }),
  );
  const change = Math.max(...scores.map((each) => Math.max(...each) - Math.min(...each)));
  const values = { change: fixed(100 * change, 1), tested: whole(iterations.test_images) };
  return halves(
    h("p", {}, t("claims.routing.in_poses.finding", values)),
    table([t("claims.routing.in_poses.corner"), ...counts], rows, { testid: "pose-iterations" }),
  );
}

/** One network's couplings on the user's digit. @param {{variant: string}} props */
function Couplings({ variant }) {
  const lab = useLab();
  const trace = useFollow(
    () => inked(lab),
    (source) => lab.backend.trace({ source, model: `claims/${variant}`, excerpt: true }),
  );
  const testid = `couplings-${variant}`;
  const [c, even] = [trace?.c[trace.last] ?? [], 1 / (trace?.names.length ?? 1)];
  /** @type {import("../../ui/heatmap.js").Grid | null} */
  const grid = trace && {
    name: "claims.variant",
    values: { name: lab.t(`claims.variants.${variant}`) },
    columns: { count: SHOWN_VOTERS, title: "voters_strongest" },
    rows: { count: trace.names.length, ticks: classTicks(trace.names) },
    value: (rank, j) => c[trace.strongest[rank]][j],
    scale: { centre: even, reach: 1 - even, low: 0, high: 1 }, // the same for all three
  };
  /** @type {import("../../ui/heatmap.js").Pointing["point"]} */
  function point(cell, event) {
    if (!cell || !trace) return showTooltip(lab, null);
    const [i, j] = [trace.strongest[cell.column], cell.row];
    showTooltip(lab, lab.t("claims.routing.cell", { i, j, c: fixed(c[i][j], 3) }), event);
  }
  const largest = fixed(Math.max(0, ...(trace?.voters ?? []).map((i) => Math.max(...c[i]))));
  const words = trace
    ? lab.rich("claims.routing.reading", { digit: trace.winner, c: largest })
    : lab.t("claims.draw");
  return stack(
    h(Heatmap, { grid, testid, point }),
    h("p", { class: "note", testid: `${testid}-words` }, words),
  );
}
