// @ts-check
// Views of a scene that stand alone, each with a sheet of its own and only the controls that it needs.

import { fixed } from "../../maths/format.js";
import { CASES, SYMBOL_CASE } from "../../maths/scene/cases.js";
import { STILL } from "../../maths/scene/sheet.js";
import { Slider } from "../../ui/controls.js";
import { h, stack, useLab } from "../../ui/h.js";
import { CnnReading } from "./cnn.js";
import { Found, prepared, Tools, TurnSlider } from "./controls.js";
import { Equation } from "./equation.js";
import { ParseTree } from "./layers.js";
import { Sheet } from "./sheet.js";
import { useSheet } from "./subject.js";
import { Lesson, Symbols } from "./teach.js";
import { CloseUps, Rivals } from "./votes.js";

/** @typedef {import("../../ui/h.js").Children} Children */

/** @param {string} kind @param {...Children} children */
const figure = (kind, ...children) => h("div", { class: `scene-figure ${kind}` }, ...children);
/** @param {import("./subject.js").Subject} subject @param {Children} control */
const readout = (subject, control) =>
  h("div", { class: "beneath-sheet" }, h(Found, { subject }), control);

/** A number to turn, or to write over. */
export function TurnedNumber() {
  const subject = useSheet("turned", () => prepared("turned"));
  return figure("alone-sheet", h(Sheet, { subject }), readout(subject, h(TurnSlider, { subject })));
}

export function RivalVotes() {
  const subject = useSheet("rival", () => CASES.one_digit());
  return figure("stacked", h(CloseUps, { subject }), h(Rivals, { subject }));
}

export function PartEquation() {
  const subject = useSheet("part", () => CASES.one_digit(), "move");
  const sheet = h(Sheet, { subject, shows: "part", onPart() {} });
  return figure(
    "stacked",
    figure("beside", sheet, h(TurnSlider, { subject })),
    h(Equation, { subject }),
  );
}

/** The same 6 twice: alone, and among digits that make it a 9. */
export function NumberTree() {
  const subject = useSheet("tree", () => prepared("six_or_nine"));
  const sheet = stack(h(Sheet, { subject, shows: "frames" }), h(TurnSlider, { subject }));
  return figure("beside with-tree", sheet, h(ParseTree, { subject }));
}

/** It knows a star already, so that there is something to see before the user teaches it more. */
export function TeachSymbol() {
  const subject = useSheet("teach", SYMBOL_CASE.sheet, "draw", [SYMBOL_CASE.symbol()]);
  const sheet = stack(h(Sheet, { subject, shows: "frames" }), h(Tools, { subject }));
  return figure("beside", sheet, stack(h(Lesson, { subject }), h(Symbols, { subject })));
}

export function Crowding() {
  const subject = useSheet("crowding", CASES.crowding, "move");
  const { x } = subject.sheet().move;
  const slider = h(Slider, {
    ...{ label: useLab().t("scenes.push"), testid: "push", readout: fixed(-x / 100, 1) },
    ...{ value: -x, min: 0, max: 200, step: 2 },
    set: (push) => subject.show({ ...CASES.crowding(), move: { ...STILL, x: -push } }),
  });
  return figure("alone-sheet", h(Sheet, { subject }), readout(subject, slider));
}

export function CnnBeside() {
  const subject = useSheet("cnn", () => ({
    ...prepared("one_digit"),
    move: { ...STILL, turn: 90 },
  }));
  const sheet = stack(h(Sheet, { subject, shows: "frames" }), h(TurnSlider, { subject }));
  return figure("beside", sheet, stack(h(CnnReading, { subject })));
}
