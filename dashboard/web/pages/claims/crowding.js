// @ts-check
// Claim 5: two of the same digit.

import { inked } from "../../draw/source.js";
import { fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { fixed, percent, rich, t, whole } from "../../shell/text.js";
import { captioned } from "../../widgets/image.js";
import { lengthBars } from "./lengths.js";
import { slide } from "./slide.js";
import { tinted } from "./two-colours.js";

/** @type {import("./page.js").Claim} */
export function crowding({ found }, _all, isOpen) {
  return {
    finding: [
      rich("claims.crowding.finding", {
        same: fixed(found.same_class_error, 1),
        different: fixed(found.different_class_error, 1),
        named: percent(found.named),
        imagined: percent(found.imagined),
      }),
    ],
    demonstration: demonstration(isOpen),
    method: [rich("claims.crowding.method", { n: whole(found.test_pairs) })],
  };
}

/** @param {() => boolean} isOpen */
function demonstration(isOpen) {
  const parts = tinted(t("claims.slide.drag"), "twin-parts");
  const input = captioned(t("claims.seen"), "twin-input");
  const decoded = [tinted("", "twin-longest"), tinted("", "twin-next")];
  const bars = lengthBars("twin-lengths");
  const sentence = h("p", { class: "sentence", testid: "twin-sentence" });
  const { sliders, offset } = slide("twin", parts.canvas, [6, 4]);

  follow(
    "claimOverlapped",
    () => (isOpen() && inked() ? { source: inked(), second: inked(), ...offset() } : null),
    (two) => {
      parts.show(two?.parts);
      input.show(two?.image);
      // Neither capsule belongs to one of the twins, so they go by length and take neither colour.
      const order =
        two && two.lengths[two.answer[0]] < two.lengths[two.answer[1]] ? [1, 0] : [0, 1];
      const [digit, other] = order.map((k) => two?.answer[k]);
      decoded.forEach(({ show, rename }, rank) => {
        const pixels = two?.decoded[order[rank]];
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
