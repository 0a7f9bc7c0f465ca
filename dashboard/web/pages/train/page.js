// @ts-check
// A small network of parts learns from nothing, and reads the user's digit all the while.

import { claimsOfTraining } from "../../maths/board.js";
import { inked, withModel } from "../../state/digit.js";
import { button, Slider } from "../../ui/controls.js";
import { save } from "../../ui/downloads.js";
import { classes, grow, h, note, row, sentence, useLab } from "../../ui/h.js";
import { PageLink } from "../../ui/page-link.js";
import { Panel } from "../../ui/panel.js";
import { PlayButton, step, usePageSteps } from "../../ui/steps.js";
import { Board } from "../../views/guesses/board.js";
import { said } from "../../views/guesses/sentence.js";
import { Pad } from "../../views/pad/pad.js";
import { ChoiceForm, fileName } from "./choices.js";
import { Curves } from "./curves.js";
import { useTraining } from "./run.js";

/**
 * @typedef {import("./run.js").Training} Training
 * @typedef {import("../../state/lab.js").Steps} Steps
 */

const PAGES = ["home", "agreement", "routing", "pose", "model"];
const PACE = 500; // milliseconds for each frame, if it is there already

/** For its samples and its windows, which every network that is trained here shares. */
export const modelFor = () => "parts";
export const offers = () => false;

export default function Train() {
  const lab = useLab();
  const { t, can } = lab;
  const training = useTraining();
  const { choices, position, last, go, shown, startOver } = training;
  const label = t("train.step_of", { step: shown?.frame.step ?? 0, all: training.steps.at(-1) });
  const caption = `${t("shell.pages.train")} · ${label}`;
  const steps = usePageSteps({ position, last, go, label, caption, pace: PACE });

  const guesses = shown?.guesses ?? null;
  const pad = h(Pad, { trace: guesses?.trace ?? null, kind: "upright" });
  const [transport, curves] = [h(Transport, { training, steps }), h(Curves, { training })];
  const form = [
    !can.train && h("p", { testid: "train-replay" }, lab.rich("train.replay")),
    h(ChoiceForm, { choices, startOver }),
    can.train && note(t("train.repeats")),
  ];
  // A panel that is shown alone brings what it takes to start a run, and to see it.
  const isAlone = Boolean(lab.alone.value);
  return h(
    "div",
    { class: "workbench train-page" },
    h(Panel, { name: "digit", isStill: true }, isAlone && transport, pad),
    h(
      Panel,
      { name: "guesses", needs: pad },
      transport,
      sentence(shown && guesses ? describe(lab, shown, guesses) : !inked(lab) && t("home.empty")),
      h(Board, { guesses, byInk: true }),
    ),
    h(Panel, { name: "choices", isStill: true }, form, isAlone && [transport, curves]),
    h(
      Panel,
      { name: "curves" },
      isAlone && transport,
      curves,
      row(
        !isAlone && shown && h(Result, shown),
        h("span", { class: "note credit" }, t("train.credit")),
      ),
    ),
  );
}

/** Play, Step, Reset, and a slider through the run. @param {{training: Training, steps: Steps}} props */
function Transport({ training: { run, latest, isWaiting, reset, ...training }, steps }) {
  const lab = useLab();
  const { t } = lab;
  const { position, last, label } = steps;
  const goal = training.steps[lab.isPlaying.value ? last : position];
  const place = isWaiting && run?.place;
  const status = place ? t("train.queued", { place }) : t("train.training", { step: goal ?? 0 });
  const slider = { min: 0, max: last, step: 1, value: position, testid: "train-frame" };
  const set = (/** @type {number} */ frame) => step(lab, steps, frame - position);
  return h(
    "div",
    { class: "row stepper train-transport unsaved" },
    // Play goes on from the frame that is there, and so never runs ahead of the training.
    h(PlayButton, { steps: { ...steps, position: latest }, testid: "train-play" }),
    button(t("train.step"), () => step(lab, steps, 1), {
      testid: "train-step",
      dimmed: position === last,
    }),
    button(t("train.reset"), reset, { testid: "train-reset" }),
    grow(h(Slider, { ...slider, set, label: t("train.scrub"), readout: label })),
    h(
      "span",
      {
        class: classes("note", Boolean(place) && "queued"),
        role: "status",
        testid: "train-status",
      },
      isWaiting && run && status,
    ),
  );
}

/** @param {import("../../state/lab.js").Lab} lab @param {NonNullable<Training["shown"]>} shown
 * @param {import("../../views/guesses/guesses.js").Guesses} guesses */
function describe(lab, { frame, choices }, guesses) {
  const claims = claimsOfTraining(guesses, frame.step);
  if (frame.step && !choices.draws)
    claims.push([choices.reconstructs ? "no_vote_loss" : "no_decoder", {}]);
  return said(lab, "train.says", claims);
}

/** The network that is shown, for the other pages and for keeping.
 * @param {NonNullable<Training["shown"]>} props */
function Result({ frame, choices }) {
  const lab = useLab();
  const { t } = lab;
  // Its digit comes along, even a sample, since every network here reads the same images.
  const carrying = () => ({ ...withModel(lab, frame.model), source: inked(lab) });
  const download = async () =>
    save(fileName(lab, choices, frame.step), await lab.backend.checkpoint(frame.model));
  return h(
    "span",
    { class: "row unsaved" },
    t("train.open_in"),
    PAGES.map((to) => h(PageLink, { to, carrying, testid: `open-${to}` }, t(`shell.pages.${to}`))),
    lab.can.train &&
      button(t("train.download"), () => download().catch(lab.report), { testid: "train-download" }),
  );
}
