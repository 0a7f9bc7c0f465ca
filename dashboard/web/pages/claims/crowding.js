// @ts-check
// Claim 5: two of the same digit.

import { inked, source } from "../../state/digit.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, percent, whole } from "../../maths/format.js";
import { captioned } from "../../ui/picture.js";
import { lengthBars } from "./lengths.js";
import { slide } from "./slide.js";
import { tinted } from "./two-colours.js";
import { readTwo } from "./two-digits.js";

/** @type {import("./page.js").Claim} */
export function crowding(lab, { found }, _all, isOpen) {
  const { rich } = lab.text;
  return {
    finding: [
      rich("claims.crowding.finding", {
        same: fixed(found.same_class_error, 1),
        different: fixed(found.different_class_error, 1),
        named: percent(found.named),
        imagined: percent(found.imagined),
      }),
    ],
    demonstration: demonstration(lab, isOpen),
    method: [rich("claims.crowding.method", { n: whole(found.test_pairs) })],
  };
}

/** @param {import("../../state/lab.js").Lab} lab
 * @param {() => boolean} isOpen */
function demonstration(lab, isOpen) {
  const { t, rich } = lab.text;
  const parts = tinted(lab, t("claims.slide.drag"), "twin-parts");
  const input = captioned(t("claims.seen"), "twin-input");
  const decoded = [tinted(lab, "", "twin-longest"), tinted(lab, "", "twin-next")];
  const bars = lengthBars(lab, "twin-lengths");
  const sentence = h("p", { class: "sentence", testid: "twin-sentence" });
  const { sliders, offset } = slide(lab, "twin", parts.canvas, [6, 4]);

  follow(
    lab,
    () => (isOpen() && inked(lab) ? { digit: source(lab), ...offset() } : null),
    ({ digit, x, y }) => readTwo(lab, [digit, digit], x, y),
    (two) => {
      parts.show(two?.parts);
      input.show(two?.image);
      // Neither capsule belongs to one of the twins, so they go by length and take neither colour.
      const [digit, other] = two?.trace.ranked() ?? [];
      decoded.forEach(({ show, rename }, rank) => {
        const pixels = two?.trace.decoded[rank];
        show([pixels, pixels]);
        rename(t("claims.decoded", { digit: [digit, other][rank] ?? "…" }));
      });
      bars.show(two?.lengths, [digit]);
      if (!two) return fill(sentence, t("claims.draw"));
      const [a, b] = [digit, other].map((each) => fixed(two.lengths[each]));
      return fill(sentence, rich("claims.crowding.reading", { digit, other, a, b }));
    },
  );
  return h(
    "div",
    { class: "stack twins" },
    h(
      "div",
      { class: "frames" },
      parts.element,
      input.element,
      decoded[0].element,
      decoded[1].element,
    ),
    h(
      "div",
      { class: "under-frames" },
      h("div", { class: "levers" }, sliders),
      bars.element,
      sentence,
    ),
  );
}
