// @ts-check
// Keeping a digit to compare the next one with.

import { h } from "../shell/dom.js";
import { update, view } from "../shell/store.js";
import { t } from "../shell/text.js";
import { button, dimWhen } from "../widgets/controls.js";
import { inked } from "./source.js";

export function pinButtons() {
  const pin = button(t("draw.pin"), () => inked() && update({ pinned: inked() }), {
    testid: "pin",
  });
  const unpin = button(t("draw.unpin"), () => update({ pinned: null }), { testid: "unpin" });
  dimWhen(pin, () => !inked());
  dimWhen(unpin, () => !view.pinned);
  return h("div", { class: "row" }, pin, unpin);
}
