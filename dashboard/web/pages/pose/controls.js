// @ts-check
// The capsule's sliders, with three more that have names, and what they do to the decoded digit.

import { signed } from "../../maths/format.js";
import { base64Of, colourImage, levelAt } from "../../maths/image.js";
import { clamp } from "../../maths/numbers.js";
import { plus } from "../../maths/vectors.js";
import { replace } from "../../state/digit.js";
import { diverging } from "../../ui/colours.js";
import { button, checkbox, Slider } from "../../ui/controls.js";
import { across, grow, h, note, row, useLab, useMemo } from "../../ui/h.js";
import { captioned } from "../../ui/picture.js";
import { CapsuleBar, CapsuleSliders, Decoded, offsetsOf } from "../../views/capsule.js";

const NAMED = ["thicker", "slanted", "wider"]; // in the order of a class's real `directions`

/** @param {{capsule: import("./page.js").Capsule, real: import("./page.js").Real}} props */
export function Controls({ capsule, real }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const { decoded } = capsule;
  const feedBack = () => decoded && replace(lab, { pixels: base64Of(decoded.changed.data) });
  const hold = (/** @type {boolean} */ holdLength) => act({ holdLength });
  return [
    h(Decoded, { capsule }, h(Difference, { decoded })),
    h(NamedSliders, { real }),
    h(CapsuleBar, { capsule }),
    h(CapsuleSliders, { capsule }),
    row(
      checkbox(t("pose.hold"), view.holdLength, hold, { testid: "hold-length" }),
      grow(),
      button(t("pose.feed_back"), feedBack, { testid: "feed-back", dimmed: !decoded }),
    ),
  ];
}

/** @param {Pick<import("./page.js").Capsule, "decoded">} props */
function Difference({ decoded }) {
  const { view, colours, t } = useLab();
  const toColour = useMemo(() => diverging(colours), []);
  const image =
    decoded &&
    colourImage(decoded.original.width, decoded.original.height, (x, y) =>
      toColour((levelAt(decoded.changed, x, y) - levelAt(decoded.original, x, y)) / 255),
    );
  return h(
    "div",
    { class: "difference" },
    captioned(image, t("pose.difference"), "difference"),
    !view.offsets.some(Boolean) && h("p", { class: "note over" }, t("pose.no_difference")),
  );
}

/** Each moves all the dimensions at once, along a direction fitted to real examples.
 * @param {{real: import("./page.js").Real}} props */
function NamedSliders({ real }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const amounts = () => NAMED.map((_, n) => view.named[n] ?? 0);
  /** @param {number} n @param {number} amount  In standard deviations. */
  function move(n, amount) {
    if (!real) return;
    const moved = plus(offsetsOf(lab), real.directions[n], amount - amounts()[n]);
    const offsets = moved.map((offset) => clamp(Number(offset.toFixed(6)), -10, 10));
    act({ named: amounts().with(n, amount), offsets });
  }
  const sliders = amounts().map((value, n) =>
    h(Slider, {
      ...{ value, min: -3, max: 3, step: 0.05, disabled: !real },
      label: t(`pose.named.${NAMED[n]}`),
      set: (amount) => move(n, amount),
      readout: `${signed(value, 1)}σ`,
      testid: `named-${NAMED[n]}`,
    }),
  );
  const origin = real ? t("pose.named.fitted", { n: real.count }) : t("pose.named.no_data");
  return h("div", { class: "named" }, across(sliders), note(real !== undefined && origin));
}
