// @ts-check
// A model's card and its mistakes, and how it did in training.

import { fixed, percent } from "../../maths/format.js";
import { Fold } from "../../ui/controls.js";
import { h, useFollow, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { SilentCapsules } from "../../views/silent-capsules.js";
import { TrainingCurve } from "../../views/training-curves.js";
import { Facts, Measurements } from "./facts.js";
import { Mistakes } from "./mistakes.js";

/** @typedef {import("../../backends/calls.js").Card} Card */

const CURVES = ["loss", "error_rate", "reconstruction_error", "largest_coupling"];

export default function Model() {
  const { backend, alone, model, t, rich } = useLab();
  const card = useFollow(() => /** @type {const} */ ({ of: "card" }), backend.results);
  if (!card) return null;
  const { survey } = card;
  const curves = h(Curves, { card });
  const fold = { name: "model.evidence", title: t("model.how_we_know") };
  return h(
    "div",
    { class: "workbench model" },
    h(Panel, { name: "facts", testid: "card" }, h(Facts, { card })),
    h(
      Panel,
      { name: "mistakes" },
      survey ? h(Mistakes, { survey }) : h("p", {}, rich("model.no_survey")),
    ),
    survey?.silence &&
      h(
        Panel,
        { name: "silent", class: "wide" },
        h(SilentCapsules, { ...survey.silence, windows: model.windows }),
      ),
    h(
      Panel,
      { name: "curves", class: "wide" },
      alone.value ? curves : h(Fold, fold, h(Measurements, { card }), curves),
    ),
  );
}

/** Pen strokes are drawn beside the error rate. @param {{card: Card}} props */
function Curves({ card: { history, kept } }) {
  const { t } = useLab();
  if (kept === null) return h("p", {}, t("model.no_history"));
  const steps = history.map(({ step }) => step);
  const curveOf = (/** @type {string} */ name) => ({
    steps,
    values: history.map((at) => at[name]),
  });
  const plots = CURVES.map((name) => {
    const isShare = name === "error_rate";
    const curves =
      isShare && history[0].pen_error_rate !== null
        ? [
            { ...curveOf("pen_error_rate"), label: t("figures.pen_strokes"), isMinor: true },
            { ...curveOf(name), label: t("figures.images") },
          ]
        : [curveOf(name)];
    const format = (/** @type {number} */ value) => (isShare ? percent(value, 2) : fixed(value, 4));
    return h(TrainingCurve, {
      name,
      axis: name,
      curves,
      format,
      isShare,
      at: kept,
      testid: `curve-${name}`,
    });
  });
  return h("div", { class: "halves curves" }, plots);
}
