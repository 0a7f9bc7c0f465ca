// @ts-check
// Parts predict the whole, and routing listens to those that agree.

import { across, h, note, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { iterationSteps, Stepper, usePageSteps } from "../../ui/steps.js";
import { GuessArrows } from "../../views/guesses/arrows.js";
import { Board } from "../../views/guesses/board.js";
import { OutlierControls, PoseControls, PreparedCases } from "../../views/guesses/experiments.js";
import { useGuesses } from "../../views/guesses/guesses.js";
import { Sentence } from "../../views/guesses/sentence.js";
import { Pad } from "../../views/pad/pad.js";

/** Only a network of parts can draw its votes. @param {import("../../backends/calls.js").Model} chosen */
export const modelFor = (chosen) => (chosen.hasParts ? chosen.name : "parts");
/** @param {string} name */
export const offers = (name) => name.includes("parts");

export default function Agreement() {
  const lab = useLab();
  const guesses = useGuesses();
  const trace = guesses?.trace ?? null;
  const steps = usePageSteps(iterationSteps(lab, trace));
  const pad = h(Pad, { trace, kind: "upright" });
  const board = [
    h("div", { class: "headline" }, h(Sentence, { guesses }), h(Stepper, { steps })),
    h(Board, { guesses }),
  ];
  const hint = trace?.variance ? "routing.votes.gaussians.hint" : "agreement.arrows_hint";
  const arrows = [across(h(GuessArrows, { guesses })), note(lab.rich(hint))];
  const outlier = [
    h(OutlierControls, { guesses }),
    note(lab.t(`agreement.${lab.model.hasVoteLoss ? "taught" : "untaught"}`)),
  ];
  return h(
    "div",
    { class: "workbench agreement" },
    h(Panel, { name: "digit", isStill: true }, pad, h(PreparedCases), h(PoseControls)),
    h(Panel, { name: "guesses", needs: pad }, board),
    h(Panel, { name: "arrows", needs: pad }, arrows),
    h(Panel, { name: "outlier", isStill: true, needs: outlier }, lab.alone.value ? board : outlier),
  );
}
