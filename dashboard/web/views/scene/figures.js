// @ts-check
// Views of a scene that stand alone, each with a sheet of its own and only the controls that it needs.

import { CASES, SYMBOL_CASE } from "../../maths/scene/cases.js";
import { h, row, stack, useLab, useMemo } from "../../ui/h.js";
import { ClearSheet, Found, prepared, TurnSlider } from "./controls.js";
import { Equation } from "./equation.js";
import { ParseTree } from "./layers.js";
import { Sheet } from "./sheet.js";
import { useSheet } from "./subject.js";
import { Lesson, Symbols } from "./teach.js";
import { CloseUps, Rivals } from "./votes.js";

/** @typedef {import("../../ui/h.js").Children} Children */

/** @param {string} kind @param {...Children} children */
const figure = (kind, ...children) => h("div", { class: `scene-figure ${kind}` }, ...children);

/** A number to turn, or to write over. */
export function TurnedNumber() {
  const subject = useSheet("turned", () => prepared("turned"));
  return figure(
    "stacked",
    h(Sheet, { subject }),
    h("div", { class: "beneath-sheet" }, h(Found, { subject }), h(TurnSlider, { subject })),
  );
}

export function RivalVotes() {
  const subject = useSheet("rival", () => CASES.one_digit());
  return figure("stacked", h(CloseUps, { subject }), h(Rivals, { subject }));
}

export function PartEquation() {
  const subject = useSheet("part", () => CASES.one_digit(), "move");
  const sheet = h(Sheet, { subject, shows: "part", onPart() {} });
  return figure("stacked", stack(sheet, h(TurnSlider, { subject })), h(Equation, { subject }));
}

/** The same 6 twice: alone, and among digits that make it a 9. */
export function NumberTree() {
  const subject = useSheet("tree", () => prepared("six_or_nine"));
  const sheet = stack(h(Sheet, { subject, shows: "frames" }), h(TurnSlider, { subject }));
  return figure("beside", sheet, h(ParseTree, { subject }));
}

/** It knows a star already, so that there is something to see before the user teaches it more. */
export function TeachSymbol() {
  const { t } = useLab();
  const given = useMemo(() => [SYMBOL_CASE.symbol(t("scenes.teach.star"))], []);
  const subject = useSheet("teach", SYMBOL_CASE.sheet, "draw", given);
  const sheet = stack(h(Sheet, { subject, shows: "frames" }), row(h(ClearSheet, { subject })));
  return figure("beside", sheet, stack(h(Lesson, { subject }), h(Symbols, { subject })));
}
