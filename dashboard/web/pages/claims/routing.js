// @ts-check
// Claim 7: what routing adds.

import { inked } from "../../state/digit.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, percent, whole } from "../../maths/format.js";
import { heatmap } from "../../ui/heatmap.js";
import { classTicks } from "../../ui/plot.js";
import { fairness, inPoints, leadSentences, leadTable } from "./evidence.js";

const SHOWN_VOTERS = 12;

/** @type {import("./page.js").Claim} */
export function routing(lab, { rows, couplings, rates, testImages }, all, isOpen) {
  const { t, rich } = lab.text;
  const name = (/** @type {string} */ test) => t(`claims.routing.tests.${test}`);
  const [usual, ours, even] = Object.values(couplings).map((each) => fixed(each));
  const [, singles] = rows;
  const off = rows.map((/** @type {any} */ row) => percent(row.means.no_routing, 2));
  return {
    finding: [
      ...leadSentences(lab, "claims.routing.leads", rows, name),
      rich("claims.routing.gap", inPoints(singles.differences.capsnet)),
      rich("claims.routing.recipe", { usual: off[0], ours: off[1] }),
      rich("claims.routing.couplings", { usual, ours, even }),
    ],
    demonstration: demonstration(lab, Object.keys(couplings), isOpen),
    table: leadTable(lab, t("claims.axes.accuracy"), rows, name),
    method: [
      fairness(lab, all),
      rich("claims.routing.method", {
        usual: rates.usual_rate,
        ours: rates.capsnet,
        n: whole(testImages),
      }),
    ],
  };
}

/** @param {import("../../state/lab.js").Lab} lab
 * @param {string[]} variants @param {() => boolean} isOpen */
function demonstration(lab, variants, isOpen) {
  const { t, rich } = lab.text;
  const traces = follow(
    lab,
    () => (isOpen() ? inked(lab) : null),
    (source) =>
      Promise.all(
        variants.map((name) =>
          lab.backend.trace({ source, model: `claims/${name}`, excerpt: true }),
        ),
      ),
  );
  const maps = variants.map((variant, n) => {
    const words = h("p", { class: "note", testid: `couplings-${variant}-words` });
    const map = heatmap(lab, `couplings-${variant}`, {
      savable: false,
      point(cell, { clientX, clientY }) {
        const trace = traces()?.[n];
        if (!cell || !trace) return lab.tooltip.hide();
        const [i, j] = [trace.strongest[cell.column], cell.row];
        const c = fixed(trace.c[trace.last][i][j], 3);
        lab.tooltip.show(clientX, clientY, t("claims.routing.cell", { i, j, c }));
      },
    });
    lab.store.watch(
      () => traces()?.[n],
      (trace) => {
        if (!trace) return void [map.show(null), fill(words, t("claims.draw"))];
        const [c, even] = [trace.c[trace.last], 1 / trace.names.length];
        map.show({
          name: "claims.variant",
          values: { name: t(`claims.variants.${variant}`) },
          columns: { count: SHOWN_VOTERS, title: "voters_strongest" },
          rows: { count: trace.names.length, ticks: classTicks(trace.names) },
          value: (rank, j) => c[trace.strongest[rank]][j],
          scale: { centre: even, reach: 1 - even, low: 0, high: 1 }, // the same for all three
        });
        const largest = fixed(Math.max(...trace.voters.map((i) => Math.max(...c[i]))));
        fill(words, rich("claims.routing.reading", { digit: trace.winner, c: largest }));
      },
    );
    return h("div", { class: "network" }, map.element, words);
  });
  const hint = h("p", { class: "note" }, rich("claims.routing.hint"));
  return h("div", { class: "panel couplings-by-network" }, maps, hint);
}
