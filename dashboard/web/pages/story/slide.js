// @ts-check
// One step: its headline, a few words, and the one thing to touch.

import { same } from "../../maths/same.js";
import { inked, opening, prepare } from "../../state/digit.js";
import { button } from "../../ui/controls.js";
import { h, row, useLab } from "../../ui/h.js";
import { closeDialog, openDialog } from "../../ui/overlays.js";
import { useDroppedFiles } from "../../views/pad/files.js";
import { Clear, Paper } from "../../views/pad/pad.js";
import { Samples } from "../../views/pad/samples.js";
import { WithModel } from "./with-model.js";

/** @typedef {{step: import("./steps.js").Step}} Props */

/** @param {Props} props */
export function Slide({ step }) {
  const { t, rich } = useLab();
  const { name, chapter, chapterNumber, model } = step;
  const words = h(
    "div",
    { class: "words", "aria-live": "polite" },
    h("p", { class: "chapter" }, `${chapterNumber} · ${t(`story.chapters.${chapter}`)}`),
    h("h2", {}, rich(`steps.${name}.headline`)),
    h("p", {}, rich(`steps.${name}.text`)),
    h("p", { class: "try unsaved", testid: "try" }, rich(`steps.${name}.try`)),
  );
  const figure = h("div", { class: "figure" }, h(WithModel, { name: model }, step.figure()));
  return h("article", { class: "step", testid: "story-step", "data-step": name }, words, figure);
}

/** Whose digit the step shows, and how to change it. @param {Props} props */
export function DigitChoice({ step }) {
  const lab = useLab();
  const { view, t } = lab;
  const example = opening(lab);
  const isLent = view.prepared?.page === lab.page;
  const draw = () =>
    openDialog(lab, t("story.digit.title"), h(WithModel, { name: step.model }, h(DigitPad)));
  const look = { class: "link", testid: "fair-digit" };
  return [
    !step.hasCanvas && button(t("story.digit.draw"), draw, { class: "link", testid: "draw-digit" }),
    isLent && button(t("story.digit.mine"), () => lab.act({ prepared: null }), look),
    !same(inked(lab), example) && button(t("story.digit.fair"), () => prepare(lab, example), look),
  ];
}

function DigitPad() {
  const lab = useLab();
  useDroppedFiles();
  const done = button(lab.t("story.digit.done"), () => closeDialog(lab), { class: "primary" });
  return [
    h("div", { class: "stack digit-dialog" }, h(Paper), row(h(Clear), done)),
    h(Samples, { most: { clear: 10, hard: 10 } }),
  ];
}
