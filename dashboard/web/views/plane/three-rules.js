// @ts-check
// The same five votes, routed by several rules side by side.

import { fixed } from "../../maths/format.js";
import { contestedVotes, POINTS, WITH_A_FAR_VOTE } from "../../maths/toys/votes.js";
import { knob, setAll } from "../../state/knobs.js";
import { button, KnobSlider } from "../../ui/controls.js";
import { h, note, row, stack, useFollow, useLab } from "../../ui/h.js";
import { numberTable } from "../../ui/table.js";
import { ITERATIONS, LETTERS, pointKnobs, pointsOf, VotePlane } from "./votes.js";

/** @param {import("../../state/lab.js").Lab} lab */
export const iterationKnob = (lab) => knob(lab, "rules.iteration", ITERATIONS, 1, ITERATIONS);

export function ThreeRules() {
  const lab = useLab();
  const { t, rich } = lab;
  const presets = Object.entries({ opposed: POINTS, far: WITH_A_FAR_VOTE }).map(([name, points]) =>
    button(t(`plane.rules.${name}`), () => setAll(pointKnobs(lab).flat(), points.flat()), {
      testid: `votes-${name}`,
    }),
  );
  const iteration = iterationKnob(lab);
  const slider = h(KnobSlider, { knob: iteration, label: t("plane.iteration"), format: String });
  const planes = Object.keys(lab.model.comparedRules ?? {}).map((rule) =>
    h(RoutedBy, { rule, iteration: iteration.get() }, note(rich(`plane.rules.${rule}`))),
  );
  return [
    row(presets, h("div", { class: "grow iteration-slider" }, slider)),
    h("div", { class: "planes" }, planes),
    note(rich("plane.rules.hint")),
  ];
}

/** @param {{rule: string, iteration?: number, children?: import("../../ui/h.js").Children}} props */
export function RoutedBy({ rule, iteration = ITERATIONS, children }) {
  const lab = useLab();
  const trace = useFollow(
    () => ({ votes: contestedVotes(pointsOf(lab)), rule, iterations: ITERATIONS }),
    lab.backend.route,
  );
  const [label, k] = [lab.text.ruleName(rule), Math.min(iteration - 1, trace?.last ?? 0)];
  const cells = LETTERS.map((_, i) => trace && fixed(trace.c[k][i][0]));
  return stack(
    h("h3", {}, label),
    h(VotePlane, { trace, k, name: rule, label }),
    numberTable(["", ...LETTERS], [{ name: lab.rich("plane.c"), cells }], {
      testid: `${rule}-couplings`,
    }),
    children,
  );
}
