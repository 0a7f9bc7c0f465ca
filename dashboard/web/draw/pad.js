// @ts-check
// The canvas with its tools, and the network's reading of it.

import { context } from "../shell/context.js";
import { fill, h } from "../shell/dom.js";
import { watch } from "../shell/store.js";
import { fixed, rich, t } from "../shell/text.js";
import { button, dimWhen } from "../widgets/controls.js";
import { dialog } from "../widgets/dialog.js";
import { windowed } from "../widgets/image.js";
import { drawingCanvas } from "./canvas.js";
import { acceptDroppedFiles, fileButton, lastPicture, showSteps } from "./files.js";
import { sampleRows } from "./samples.js";
import { canUndo, inked, replace, source, undo } from "./source.js";

/** @typedef {{image: string, name: string, length: number}} Reading */

/** The small kind, for pages with other things to show, keeps its samples in a dialog. */
export function pad({ small = false } = {}) {
  const { size, window: side, clear } = context.model;
  acceptDroppedFiles();

  const wipe = () => inked() && replace({ strokes: [] });
  const chooseSample = () => {
    const close = dialog(
      t("draw.samples"),
      sampleRows(20, () => close()),
    );
  };
  const tools = h(
    "div",
    { class: "row tools" },
    dimWhen(button(t("draw.undo"), undo, { testid: "undo" }), () => !canUndo()),
    button(t("draw.clear"), wipe, { testid: "clear" }),
    fileButton("picture"),
    small && clear.length > 0 && button(t("draw.samples"), chooseSample, { testid: "samples" }),
  );

  const seen = windowed(t("draw.seen", { size }));
  const prediction = h("strong", { class: "prediction", testid: "prediction" });
  const detail = h("span", { class: "note", testid: "prediction-detail" });
  const steps = button(t("draw.show_steps"), showSteps, { class: "link", testid: "show-steps" });
  watch(
    () => lastPicture?.pixels === (source().pixels ?? ""),
    (isPicture) => {
      steps.hidden = !isPicture;
    },
  );
  const verdict = h(
    "div",
    { class: "verdict" },
    h("h3", {}, t("draw.reads")),
    prediction,
    detail,
    steps,
  );
  const caption = h("h3", {}, t("draw.seen", { size }));
  const reading = h("div", { class: "seen" }, h("div", {}, caption, seen.element), verdict);

  const element = h(
    "div",
    { class: small ? "pad small" : "pad" },
    drawingCanvas(),
    tools,
    reading,
    !small && sampleRows(10),
  );

  /** @param {Reading | null} result */
  function show(result) {
    seen.show(result?.image);
    fill(prediction, result?.name);
    prediction.classList.toggle("long", (result?.name.length ?? 0) > 2);
    fill(
      detail,
      result ? rich("draw.length", { length: fixed(result.length) }) : t("draw.nothing"),
    );
  }

  /** @param {{top: number, left: number} | null} place */
  const mark = (place) => seen.mark(place, side, size);
  return { element, show, mark, tools };
}
