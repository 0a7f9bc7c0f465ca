// @ts-check
// Routing at its smallest: five votes in a plane, one of which is an outlier.

import { attr, fill, h } from "../../../ui/h.js";
import { follow } from "../../../state/follow.js";
import { fixed, signed } from "../../../maths/format.js";
import { button } from "../../../ui/controls.js";
import { knob, knobSlider, release } from "../../../state/knobs.js";
import { card, lopsided, meter, note, row, stack, tableRow, titled } from "../frame.js";
import { planeVotes } from "../maths/votes.js";
import { ITERATIONS, LETTERS, pointsOf, votesStage } from "./votes-stage.js";

/** @param {import("../../../state/lab.js").Lab} lab */
export function plane(lab) {
  const { rich, t } = lab.text;
  const iteration = knob(lab, "plane.iteration", 1, 1, ITERATIONS);
  const { knobs, points } = pointsOf(lab);
  const board = votesStage(lab, t("face.plane.stage"), "plane");

  const table = h("table", { class: "numbers ballot" });
  const sentence = h("p", { class: "sentence", testid: "plane-sentence" });
  const latest = follow(
    lab,
    () => ({ votes: planeVotes(points()), iterations: ITERATIONS }),
    lab.backend.route,
  );
  lab.store.watch(
    () => ({ trace: latest(), k: iteration.get() - 1 }),
    ({ trace, k }) => {
      if (!trace) return;
      board.show(trace, k);
      const c = trace.c[k].map(([share]) => share);
      const rows = c.map((share, i) =>
        tableRow(
          LETTERS[i],
          meter(share, fixed(share), `plane-c-${i}`),
          signed(trace.agreement(k, i, 0)),
        ),
      );
      fill(table, tableRow("", rich("face.plane.coupling"), rich("face.plane.agreement")), rows);
      const [low, high] = [Math.min(...c), Math.max(...c)];
      const key = k === 0 ? "even" : low < 0.495 ? "outvoted" : "all_agree";
      fill(
        sentence,
        rich(`face.plane.${key}`, {
          name: LETTERS[c.indexOf(low)],
          low: fixed(low),
          high: fixed(high),
        }),
      );
    },
  );

  const next = () => iteration.set((iteration.get() % ITERATIONS) + 1);
  const step = button("", next, { class: "primary", testid: "plane-next" });
  lab.store.watch(iteration.get, (k) =>
    fill(step, t(k < ITERATIONS ? "face.plane.next" : "face.plane.again")),
  );
  const reset = () => release(lab, [iteration, ...knobs.flat()]);
  const controls = stack(
    row(step, button(t("face.plane.reset"), reset, { testid: "plane-reset" })),
    attr(knobSlider(lab, iteration, t("face.plane.iteration"), String), { "data-steps": true }),
    table,
    sentence,
    note(rich("face.plane.hint")),
  );
  return card(lopsided(titled(t("face.plane.stage"), board.element), controls));
}
