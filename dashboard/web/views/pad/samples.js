// @ts-check
// Real images to try.

import { replace } from "../../state/digit.js";
import { button } from "../../ui/controls.js";
import { h, useLab, useMemo } from "../../ui/h.js";
import { closeDialog } from "../../ui/overlays.js";
import { Picture } from "../../ui/picture.js";

/** @typedef {import("../../backends/calls.js").Sample} Sample */

/** One of each class before a second of any. @param {Sample[]} samples */
function inTurn(samples) {
  const turn = (/** @type {Sample} */ sample) =>
    samples.filter(({ label }) => label === sample.label).indexOf(sample);
  return samples.toSorted((a, b) => turn(a) - turn(b) || a.label - b.label);
}

/** @param {{most?: Record<string, number>}} props  How many clear and hard ones, if not all. */
export function Samples({ most }) {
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
    const title = h("h3", {}, lab.t(`draw.${kind}_samples`));
    return samples.length > 0 && h("div", {}, title, h("div", { class: "samples" }, buttons));
  }
  return useMemo(() => [rowOf("clear", inTurn(clear)), rowOf("hard", hard)], []);
}
