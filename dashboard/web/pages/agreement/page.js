// @ts-check
// Parts predict the whole, and routing listens to those that agree.

import { Fold } from "../../ui/controls.js";
import { across, h, note, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { iterationSteps, Stepper, usePageSteps } from "../../ui/steps.js";
import { GuessArrows } from "../../views/guesses/arrows.js";
import { Board } from "../../views/guesses/board.js";
import {
  Donor,
  HowWeKnow,
  PoseSliders,
  PreparedCases,
  RivalPicker,
  WrongPartButtons,
} from "../../views/guesses/experiments.js";
import { useGuesses } from "../../views/guesses/guesses.js";
import { Sentence } from "../../views/guesses/sentence.js";
import { Pad } from "../../views/pad/pad.js";

/** Only a network of parts can draw its votes. @param {import("../../backends/calls.js").Model} chosen */
export const modelFor = (chosen) => (chosen.hasParts ? chosen.name : "parts");
/** @param {string} name */
export const offers = (name) => name.includes("parts");

export default function Agreement() {
  const lab = useLab();
  const { model, t, rich } = lab;
  const guesses = useGuesses();
  const trace = guesses?.trace ?? null;
  const steps = usePageSteps(iterationSteps(lab, trace));

  const pad = h(Pad, { trace, kind: "upright" });
  const stepper = h(Stepper, { steps });
  const board = [
    h("div", { class: "headline" }, h(Sentence, { guesses }), stepper),
    h(Board, { guesses, swaps: true }),
    !model.hasVoteLoss && note(t("agreement.untaught")),
  ];
  const wrongParts = h(WrongPartButtons, { guesses }, h(Donor, { guesses }));
  const isSummed = model.rule.measure === "dot";
  const hint = isSummed ? "agreement.arrows_hint" : "routing.votes.gaussians.hint";
  const arrows = [across(h(GuessArrows, { guesses })), note(rich(hint))];

  /** @param {string} name @param {import("../../ui/h.js").Children} controls */
  const experiment = (name, controls) =>
    h(
      "div",
      { class: `experiment ${name}-experiment` },
      h("h3", {}, t(`agreement.${name}.title`)),
      controls,
    );
  const [pose, cases] = [
    experiment("pose", h(PoseSliders)),
    model.agreement && experiment("cases", h(PreparedCases)),
  ];
  const rival = experiment("rival", h(RivalPicker, { guesses }));
  const experiments = [
    h("div", { class: "experiments" }, experiment("outlier", wrongParts), pose, rival, cases),
    h(HowWeKnow),
  ];
  /** @param {string} name @param {import("../../ui/h.js").Children} content */
  const fold = (name, content) =>
    h(Fold, { name: `agreement.${name}`, title: t(`agreement.folds.${name}`) }, content);

  // A panel that is shown alone has nothing folded away, and brings the picture that it acts on.
  const isAlone = Boolean(lab.alone.value);
  return h(
    "div",
    { class: "workbench agreement" },
    h(Panel, { name: "digit", isStill: true }, pad, isAlone && [cases, pose]),
    h(Panel, { name: "guesses", needs: [pad, rival] }, board),
    h(Panel, { name: "outlier" }, isAlone ? [board, wrongParts] : fold("experiments", experiments)),
    h(Panel, { name: "arrows", needs: pad }, isAlone ? [stepper, arrows] : fold("arrows", arrows)),
  );
}
