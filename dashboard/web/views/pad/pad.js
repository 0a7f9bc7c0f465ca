// @ts-check
// The canvas with its tools, and the network's reading of it.

import { same } from "../../maths/same.js";
import { inked, replace, source } from "../../state/digit.js";
import { MAX_POINTS } from "../../state/view.js";
import { button, signButton } from "../../ui/controls.js";
import { classes, h, useLab, useMemo } from "../../ui/h.js";
import { openDialog } from "../../ui/overlays.js";
import { PenCanvas } from "../../ui/pen.js";
import { computed } from "../../vendor/preact.js";
import { Reading } from "../reading.js";
import { FileButton, ShowSteps, useDroppedFiles } from "./files.js";
import { Samples } from "./samples.js";

/** @typedef {import("../../ui/h.js").Children} Children */

/**
 * The small kind, for pages with other things to show, keeps its samples in a dialog. The upright
 * kind is small too, and stands in a narrow column. Children join the tools. With no `trace` it
 * shows no reading.
 * @param {{trace?: import("../../maths/trace.js").Trace | null, kind?: "small" | "upright",
 *   opensVotes?: boolean, children?: Children}} props
 */
export function Pad({ trace, kind, opensVotes, children }) {
  const lab = useLab();
  const { t } = lab;
  useDroppedFiles();
  const chooseSample = () => openDialog(lab, t("draw.samples"), h(Samples, {}));
  const hasSamples = lab.model.clear.length > 0;
  const more = button(t("draw.more_samples"), chooseSample, { class: "link", testid: "samples" });
  const tools = h(
    "div",
    { class: "row tools" },
    h(UndoRedo),
    h(Clear),
    lab.backend.picture
      ? h(FileButton, { kind: opensVotes ? "either" : "picture" })
      : opensVotes && h(FileButton, { kind: "votes" }),
    kind && hasSamples && button(t("draw.samples"), chooseSample, { testid: "samples" }),
    children,
  );
  return h(
    "div",
    { class: classes("pad", kind && "small", kind === "upright" && kind) },
    h(Paper),
    tools,
    trace === undefined ? h(ShowSteps) : h(Reading, { trace }, h(ShowSteps)),
    !kind && h(Samples, { most: { clear: 10, hard: 5 } }, more),
  );
}

export function UndoRedo() {
  const { store, t } = useLab();
  return [
    button(t("draw.undo"), store.undo, { testid: "undo", dimmed: !store.canUndo.value }),
    signButton("↷", t("draw.redo"), store.redo, { testid: "redo", dimmed: !store.canRedo.value }),
  ];
}

export function Clear() {
  const lab = useLab();
  const wipe = () => inked(lab) && replace(lab, { strokes: [] });
  return button(lab.t("draw.clear"), wipe, { testid: "clear" });
}

/** The canvas alone, on which the digit that all pages share is drawn. */
export function Paper() {
  const lab = useLab();
  const { view, act, t } = lab;
  const isEmpty = useMemo(() => computed(() => !inked(lab)), []);

  /** @param {number[][][]} strokes */
  function fits(strokes) {
    const isFull = strokes.reduce((sum, stroke) => sum + stroke.length, 0) > MAX_POINTS;
    if (isFull) lab.notify(t("draw.full", { n: MAX_POINTS }));
    return !isFull;
  }

  /** The first stroke on a sample, a picture or the pinned digit starts a new digit.
   * @param {number[]} point */
  function begin(point) {
    const before = same(view.pinned, source(lab)) ? [] : (source(lab).strokes ?? []);
    const strokes = [...before, [point]];
    if (!fits(strokes)) return false;
    if (before.length) act({ source: { strokes }, prepared: null });
    else replace(lab, { strokes });
    return true;
  }
  const extend = (/** @type {number[][][]} */ strokes) =>
    void (fits(strokes) && act({ source: { strokes } }));

  return h(
    "div",
    { class: "paper" },
    h(PenCanvas, { ink: () => source(lab), begin, extend, label: t("draw.canvas") }),
    isEmpty.value && h("span", { class: "over" }, t("draw.prompt")),
  );
}
