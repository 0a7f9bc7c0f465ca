// @ts-check
// Loss, accuracy and the largest coupling, as they come, over those of the run that is compared.

import { fixed, percent, whole } from "../../maths/format.js";
import { h, useLab } from "../../ui/h.js";
import { TrainingCurve } from "../../views/training-curves.js";
import { differences } from "./choices.js";

/** @param {number} share */
const asPercent = (share) => percent(share, 1);

const MEASURES = /** @type {const} */ ([
  ["loss", { format: (/** @type {number} */ value) => fixed(value, 3), top: 0.8 }],
  ["accuracy", { format: asPercent, top: 1, isShare: true }],
  ["coupling", { format: fixed, top: 1 }],
]);

/** @param {{training: import("./run.js").Training}} props */
export function Curves({ training: { choices, run, seen, steps, shown } }) {
  const lab = useLab();
  const { t } = lab;
  const compared = lab.view.comparedRun;
  const plots = MEASURES.map(([measure, look]) => {
    const curves = [compared?.frames ?? [], seen].map((frames, n) => ({
      steps: frames.map(({ step }) => step),
      values: frames.map((frame) => frame[measure]),
      isMinor: n === 0,
    }));
    return h(TrainingCurve, {
      ...{ name: `train_${measure}`, testid: `train-${measure}`, ...look },
      ...{ curves: shown ? curves : [], end: steps.at(-1), at: shown?.frame.step },
      values: { value: look.format(shown?.frame[measure] ?? 0) },
    });
  });

  const end = compared?.frames.at(-1);
  const lastRun = end && {
    how: differences(lab, compared?.choices ?? {}, choices).join(", ") || t("train.the_same"),
    accuracy: asPercent(end.accuracy),
    step: end.step,
  };
  return [
    h("div", { class: "three-curves" }, plots),
    h(
      "p",
      { class: "note curve-key", testid: "last-run" },
      run && h("span", {}, h("i"), t("train.this_run", { n: whole(run.heldOut) })),
      lastRun && h("span", { class: "compared" }, h("i"), t("train.last_run", lastRun)),
    ),
  ];
}
