// @ts-check
// The same five votes, routed by three rules.

import { attr, fill, h } from "../../../ui/h.js";
import { follow } from "../../../state/follow.js";
import { fixed } from "../../../maths/format.js";
import { pageLink } from "../../../ui/page-link.js";
import { button } from "../../../ui/controls.js";
import { knob, knobSlider, turn } from "../../../state/knobs.js";
import { card, note, row, tableRow, titled } from "../frame.js";
import { contestedVotes, POINTS, WITH_A_FAR_VOTE } from "../maths/votes.js";
import { ITERATIONS, LETTERS, pointsOf, votesStage } from "./votes-stage.js";

const RULES = ["dynamic", "attention", "em"];

/** @param {import("../../../state/lab.js").Lab} lab */
export function otherRules(lab) {
  const { rich, t, ruleName } = lab.text;
  const { knobs, points } = pointsOf(lab);
  const iteration = knob(lab, "rules.iteration", ITERATIONS, 1, ITERATIONS);

  /** @param {string} rule */
  function routedBy(rule) {
    const board = votesStage(lab, ruleName(rule), rule);
    const table = h("table", { class: "numbers", testid: `${rule}-couplings` });
    const latest = follow(
      lab,
      () => ({ votes: contestedVotes(points()), rule, iterations: ITERATIONS }),
      lab.backend.route,
    );
    lab.store.watch(
      () => ({ trace: latest(), k: iteration.get() - 1 }),
      ({ trace, k }) => {
        if (!trace) return;
        board.show(trace, k);
        const shares = trace.c[k].map(([c]) => fixed(c));
        fill(table, tableRow("", ...LETTERS), tableRow(rich("face.c"), ...shares));
      },
    );
    return titled(ruleName(rule), board.element, table, note(rich(`face.rules.${rule}`)));
  }
  const presets = Object.entries({ opposed: POINTS, far: WITH_A_FAR_VOTE }).map(([name, to]) =>
    button(t(`face.rules.${name}`), () => turn(lab, knobs.flat(), to.flat()), {
      testid: `votes-${name}`,
    }),
  );
  return card(
    h("h3", {}, t("face.rules.title")),
    row(presets),
    attr(knobSlider(lab, iteration, t("face.plane.iteration"), String), { "data-steps": true }),
    h("div", { class: "thirds" }, RULES.map(routedBy)),
    note(rich("face.rules.hint")),
    h("p", {}, pageLink(lab, "rules", { testid: "to-rules" }, t("face.rules.onward"))),
  );
}
