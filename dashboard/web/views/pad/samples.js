// @ts-check
// Real images to try.

import { h } from "../../ui/h.js";
import { button } from "../../ui/controls.js";
import { picture } from "../../ui/picture.js";
import { replace } from "../../state/digit.js";

/** @param {import("../../state/lab.js").Lab} lab @param {number} perRow @param {() => void} [chosen] */
export function sampleRows(lab, perRow, chosen) {
  const { clear, hard, names } = lab.model;
  const { t } = lab.text;
  // One of each class before a second of any.
  const turn = (/** @type {number} */ index) =>
    clear.slice(0, index).filter((each) => each.label === clear[index].label).length;
  const order = clear.map((sample, index) => ({ sample, turn: turn(index) }));
  order.sort((a, b) => a.turn - b.turn || a.sample.label - b.sample.label);

  const rows = { clear: order.map(({ sample }) => sample), hard };
  return Object.entries(rows).flatMap(([kind, samples]) => {
    if (!samples.length) return [];
    const buttons = samples.slice(0, perRow).map(({ pixels, labels }, index) => {
      const title = t(`draw.${kind}_sample`, { name: labels.map((j) => names[j]).join(" + ") });
      const choose = () => {
        replace(lab, { pixels });
        chosen?.();
      };
      const attributes = { title, "aria-label": title, testid: `sample-${kind}-${index}` };
      return button(picture("", pixels), choose, { class: "thumb", ...attributes });
    });
    const title = h("h3", {}, t(`draw.${kind}_samples`));
    return h("div", {}, title, h("div", { class: "samples" }, buttons));
  });
}
