// @ts-check
// Real images to try.

import { replace } from "../../state/digit.js";
import { button } from "../../ui/controls.js";
import { h, row, useLab, useMemo } from "../../ui/h.js";
import { closeDialog } from "../../ui/overlays.js";
import { Picture } from "../../ui/picture.js";

/** @typedef {import("../../backends/calls.js").Sample} Sample */

/** One of each class before a second of any. @param {Sample[]} samples */
function inTurn(samples) {
  const turn = (/** @type {Sample} */ sample) =>
    samples.filter(({ label }) => label === sample.label).indexOf(sample);
  return samples.toSorted((a, b) => turn(a) - turn(b) || a.label - b.label);
}

/** `most` limits the clear and the hard ones. Children stand beside the first title.
 * @param {{most?: Record<string, number>, children?: import("../../ui/h.js").Children}} props */
export function Samples({ most, children }) {
  const lab = useLab();
  const { clear, hard, names } = lab.model;

  /** @param {string} kind @param {Sample[]} samples */
  function rowOf(kind, samples) {
    const buttons = samples.slice(0, most?.[kind]).map(({ pixels, labels }, n) => {
      const title = lab.t(`draw.${kind}_sample`, { name: labels.map((j) => names[j]).join(" + ") });
      function choose() {
        replace(lab, { pixels });
        closeDialog(lab);
      }
      const attributes = { title, "aria-label": title, testid: `sample-${kind}-${n}` };
      return button(h(Picture, { image: pixels }), choose, { class: "thumb", ...attributes });
    });
    const name = h("h3", { class: "grow" }, lab.t(`draw.${kind}_samples`));
    const title = row(name, kind === "clear" && children);
    return samples.length > 0 && h("div", {}, title, h("div", { class: "samples" }, buttons));
  }
  return useMemo(() => [rowOf("clear", inTurn(clear)), rowOf("hard", hard)], []);
}
