// @ts-check
// The reader's own digit, in the views of the other pages.

import { votersForHalf } from "../../../maths/progress.js";
import { SHOWN_VOTERS } from "../../../maths/trace.js";
import { knob } from "../../../state/knobs.js";
import { h, row, sentence, stack, useLab } from "../../../ui/h.js";
import { iterationSteps, Stepper, usePageSteps } from "../../../ui/steps.js";
import { AccuracyByAngle, TurnedCopies, TurnedDigit } from "../../../views/claims/turning.js";
import { CouplingDiagram } from "../../../views/couplings/diagram.js";
import { Board } from "../../../views/guesses/board.js";
import { useGuesses } from "../../../views/guesses/guesses.js";
import { Sentence } from "../../../views/guesses/sentence.js";
import { useDroppedFiles } from "../../../views/pad/files.js";
import { Clear, Paper } from "../../../views/pad/pad.js";
import { useDigitTrace } from "../../../views/reading.js";

/** A canvas, and what each network reads in eight turned copies of it. @param {{kinds: string[]}} props */
export function DrawAndTurn({ kinds }) {
  useDroppedFiles();
  const canvas = stack(
    h(Paper),
    row(h("b", { class: "grow unsaved" }, useLab().t("story.draw_here")), h(Clear)),
  );
  return h("div", { class: "draw-and-turn" }, canvas, h(TurnedCopies, { kinds }));
}

/** The same, above the results on test digits. */
export function Contest() {
  const kinds = ["cnn", "capsnet"];
  return [h(DrawAndTurn, { kinds }), h(AccuracyByAngle, { kinds })];
}

/** At any angle. @param {{kinds: string[]}} props */
export function TurnedBySlider({ kinds }) {
  const turn = knob(useLab(), "story.turn", 90, -180, 180);
  return [h(TurnedDigit, { kinds, turn }), h(AccuracyByAngle, { kinds, turn })];
}

export function LoudVoters() {
  const lab = useLab();
  const trace = useDigitTrace();
  const steps = usePageSteps(iterationSteps(lab, trace));
  const n = trace && votersForHalf(trace);
  const values = {
    n: n ?? SHOWN_VOTERS,
    all: lab.model.capsules,
    name: trace?.names[trace.winner],
  };
  const share = sentence(trace && lab.t(n ? "home.half" : "home.no_half", values), "share");
  return [
    h(CouplingDiagram, { trace, count: 8 }),
    h("div", { class: "headline" }, share, h(Stepper, { steps })),
  ];
}

export function AgreeingParts() {
  const guesses = useGuesses();
  return [h(Board, { guesses, swaps: true, brief: true }), h(Sentence, { guesses })];
}
