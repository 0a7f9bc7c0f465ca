// @ts-check
// Five votes for one whole, routed: by iterations, line by line, and by two rules.

import { fixed, signed } from "../../../maths/format.js";
import { range } from "../../../maths/numbers.js";
import { stepOf } from "../../../maths/steps.js";
import { planeVotes } from "../../../maths/toys/votes.js";
import { knob, release } from "../../../state/knobs.js";
import { button, gauge } from "../../../ui/controls.js";
import { h, note, row, sentence, stack, useFollow, useLab } from "../../../ui/h.js";
import { Stepper, usePageSteps } from "../../../ui/steps.js";
import { numberTable } from "../../../ui/table.js";
import { iterationKnob, RoutedBy, ThreeRules } from "../../../views/plane/three-rules.js";
import {
  ITERATIONS,
  LETTERS,
  pointKnobs,
  pointsOf,
  VotePlane,
} from "../../../views/plane/votes.js";
import { Debugger } from "../../../views/routing/debugger.js";
import { lineSteps } from "../../../views/routing/subject.js";
import { beside, ClickerTurns, knobSteps } from "./layout.js";

const EVEN = 0.495; // a voter's coupling to one of two wholes, less what rounding would hide

/** @param {number} iterations */
function usePlaneTrace(iterations) {
  const lab = useLab();
  return useFollow(() => ({ votes: planeVotes(pointsOf(lab)), iterations }), lab.backend.route);
}

/** @param {{isFull?: boolean}} props  With the agreements, and what they mean. */
export function Outlier({ isFull }) {
  const lab = useLab();
  const { t, rich } = lab;
  const iteration = knob(lab, "plane.iteration", 1, 1, ITERATIONS);
  const steps = usePageSteps(knobSteps(lab, iteration));
  const [trace, k] = [usePlaneTrace(ITERATIONS), steps.position];
  const rows = LETTERS.map((name, i) => {
    const cells = range(ITERATIONS).map((n) => {
      const c = trace?.c[n][i][0] ?? 0;
      return [h("span", { testid: n === k && `plane-c-${i}` }, fixed(c)), gauge(c)];
    });
    return { name, cells: isFull ? [...cells, trace && signed(trace.agreement(k, i, 0))] : cells };
  });
  const head = [
    "",
    ...range(ITERATIONS).map((n) => n + 1),
    ...(isFull ? [rich("plane.agreement")] : []),
  ];
  const reset = () => release(lab, [iteration, ...pointKnobs(lab).flat()]);
  return beside(
    h(VotePlane, { trace, k, label: t("plane.stage") }),
    h(Stepper, { steps }),
    h("h3", {}, rich("plane.coupling")),
    numberTable(head, rows, { class: "by-iteration", chosen: k }),
    isFull && [
      sentence(trace && outcome(lab, trace, k), "plane-sentence"),
      note(rich("plane.hint")),
      row(button(t("plane.reset"), reset, { testid: "plane-reset" })),
    ],
  );
}

/** @param {import("../../../state/lab.js").Lab} lab
 * @param {import("../../../maths/trace.js").Trace} trace @param {number} k */
function outcome({ rich }, trace, k) {
  const c = trace.c[k].map(([share]) => share);
  const [low, high] = [Math.min(...c), Math.max(...c)];
  const key = k === 0 ? "even" : low < EVEN ? "outvoted" : "all_agree";
  return rich(`plane.${key}`, {
    name: LETTERS[c.indexOf(low)],
    low: fixed(low),
    high: fixed(high),
  });
}

export function Procedure() {
  const lab = useLab();
  const trace = usePlaneTrace(3);
  usePageSteps(lineSteps(lab, trace));
  const step = trace && stepOf(trace, lab.view);
  /** A variable as the last line left it. @param {string} name
   * @param {ArrayLike<number>[] | undefined} values */
  const variable = (name, values) => ({
    name: lab.rich(`plane.${name}`),
    cells: LETTERS.map((_, i) => (values ? fixed(values[i][0]) : "–")),
    class: step?.line.assigns === name && "chosen",
  });
  const rows = step && [variable("b", trace.logits[step.b]), variable("c", trace.c[step.c])];
  const shown = { trace, k: Math.max(step?.c ?? 0, 0), summed: step?.s ?? -1 };
  return h(
    "div",
    { class: "procedure" },
    stack(h(Debugger, { trace, brief: true })),
    h(VotePlane, { ...shown, label: lab.t("plane.stage") }),
    numberTable(["", ...LETTERS], rows ?? []),
  );
}

export const LikeAttention = () =>
  h(
    "div",
    { class: "planes" },
    ["dynamic", "attention"].map((rule) => h(RoutedBy, { rule })),
  );

export function AllRules() {
  const lab = useLab();
  return [h(ThreeRules), lab.alone.value && h(ClickerTurns, { knob: iterationKnob(lab) })];
}
