// @ts-check
// Keeping a digit to compare the next one with.

import { inked } from "../../state/digit.js";
import { button } from "../../ui/controls.js";
import { row, useLab } from "../../ui/h.js";

export function PinButtons() {
  const lab = useLab();
  const { view, act, t } = lab;
  return row(
    button(t("draw.pin"), () => act({ pinned: inked(lab) }), {
      testid: "pin",
      dimmed: !inked(lab),
    }),
    button(t("draw.unpin"), () => act({ pinned: null }), { testid: "unpin", dimmed: !view.pinned }),
  );
}
