// @ts-check
// Keeping a digit to compare the next one with.

import { h } from "../../ui/h.js";
import { button, dimWhen } from "../../ui/controls.js";
import { inked } from "../../state/digit.js";

/** @param {import("../../state/lab.js").Lab} lab */
export function pinButtons(lab) {
  const { view, commit } = lab.store;
  const { t } = lab.text;
  const pin = button(t("draw.pin"), () => inked(lab) && commit({ pinned: inked(lab) }), {
    testid: "pin",
  });
  const unpin = button(t("draw.unpin"), () => view.pinned && commit({ pinned: null }), {
    testid: "unpin",
  });
  dimWhen(lab, pin, () => !inked(lab));
  dimWhen(lab, unpin, () => !view.pinned);
  return h("div", { class: "row" }, pin, unpin);
}
