// @ts-check
// The canvas with its tools, and the network's reading of it.

import { attr, h } from "../../ui/h.js";
import { button, dimWhen } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { drawingCanvas } from "../../ui/pen.js";
import { acceptDroppedFiles, fileButton, showSteps } from "./files.js";
import { reading } from "./reading.js";
import { sampleRows } from "./samples.js";
import { canUndo, inked, replace, source, undo } from "../../state/digit.js";

/**
 * The small kind, for pages with other things to show, keeps its samples in a dialog.
 * @param {import("../../state/lab.js").Lab} lab
 * @param {() => import("../../maths/trace.js").Trace | null} latest
 */
export function pad(lab, latest, { small = false, upright = false } = {}) {
  const { view, watch } = lab.store;
  const { t } = lab.text;
  acceptDroppedFiles(lab);

  const wipe = () => inked(lab) && replace(lab, { strokes: [] });
  const chooseSample = () => {
    const close = dialog(
      lab,
      t("draw.samples"),
      sampleRows(lab, 20, () => close()),
    );
  };
  const hasSamples = small && lab.model.clear.length > 0;
  const tools = h(
    "div",
    { class: "row tools" },
    dimWhen(
      lab,
      button(t("draw.undo"), () => undo(lab), { testid: "undo" }),
      () => !canUndo(lab),
    ),
    button(t("draw.clear"), wipe, { testid: "clear" }),
    lab.backend.transport.picture && fileButton(lab, "picture"),
    hasSamples && button(t("draw.samples"), chooseSample, { testid: "samples" }),
  );

  const steps = button(t("draw.show_steps"), () => showSteps(lab), {
    class: "link",
    testid: "show-steps",
  });
  watch(
    () => view.picture?.pixels !== (source(lab).pixels ?? ""),
    (hidden) => attr(steps, { hidden }),
  );
  const { element: seen, mark } = reading(lab, latest, steps);
  const parts = [drawingCanvas(lab), tools, seen, ...(small ? [] : sampleRows(lab, 10))];
  const kind = ["pad", small && "small", upright && "upright"].filter(Boolean).join(" ");
  return { element: h("div", { class: kind }, parts), mark, tools };
}
