// @ts-check
// What the story's figures are built from.

import { fixed, signed } from "../../../maths/format.js";
import { classes, h, useLab } from "../../../ui/h.js";
import { usePageSteps } from "../../../ui/steps.js";

/** @typedef {import("../../../ui/h.js").Children} Children */

/** A stage, as large as there is room for, and what stands beside it.
 * @param {Children} stage @param {...Children} rest */
export const beside = (stage, ...rest) =>
  h("div", { class: "with-stage" }, stage, h("div", { class: "stack" }, ...rest));

/** @param {...Children} content */
export const formula = (...content) =>
  h("div", { class: "formula", testid: "formula", tabindex: 0 }, ...content);

/** A network's verdict, in large type. @param {Children} words @param {boolean} isYes */
export const verdict = (words, isYes) =>
  h("strong", { class: classes("answer", isYes && "yes"), testid: "verdict" }, words);

/** @param {number} angle */
export const inDegrees = (angle) => `${signed(angle, 0)}°`;

/** @param {string} name @param {number[][]} rows @param {Children} label @param {string} [kind] */
export function matrix(name, rows, label, kind) {
  const cells = rows.flat().map((value) => h("span", {}, fixed(value).replace(/\.00$/, "")));
  const brackets = ["left", "right"].map((side) => h("div", { class: `bracket ${side}` }));
  const grid = h(
    "div",
    { style: `--columns:${rows.length}`, testid: `matrix-${name}` },
    cells,
    brackets,
  );
  return h("div", { class: classes("written-matrix", kind) }, grid, label);
}

/** Matrices and the signs between them. @param {...Children} terms */
export const productOf = (...terms) => h("div", { class: "matrix-product" }, ...terms);

/** The values of a knob that counts iterations.
 * @param {import("../../../state/lab.js").Lab} lab @param {import("../../../state/knobs.js").Knob} knob
 * @returns {import("../../../state/lab.js").Steps} */
export const knobSteps = ({ t }, { get, set, max }) => ({
  position: get() - 1,
  last: max - 1,
  go: (position) => set(position + 1),
  label: t("home.iteration", { k: get(), r: max }),
  pace: 1200,
});

/** Lets a clicker turn that knob. @param {{knob: import("../../../state/knobs.js").Knob}} props */
export function ClickerTurns({ knob }) {
  usePageSteps(knobSteps(useLab(), knob));
  return null;
}
