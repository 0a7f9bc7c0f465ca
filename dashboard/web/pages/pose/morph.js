// @ts-check
// From one drawing of a digit to another, through the capsule's space.

import { fixed, percent } from "../../maths/format.js";
import { morph } from "../../maths/moves.js";
import { range } from "../../maths/numbers.js";
import { same } from "../../maths/same.js";
import { norm } from "../../maths/vectors.js";
import { inked } from "../../state/digit.js";
import { Slider } from "../../ui/controls.js";
import { across, h, sentence, useFollow, useLab } from "../../ui/h.js";
import { captioned, Picture } from "../../ui/picture.js";
import { decodeAs, SHORT } from "../../views/capsule.js";
import { PinButtons } from "../../views/pad/pin.js";
import { answerIn } from "../../views/reading.js";
import { VectorBars } from "./vector.js";

const FRAMES = range(9).map((n) => n / 8);

/** @param {import("./page.js").TabProps} props */
export function Morph({ chosen }) {
  const lab = useLab();
  const { view, act, model, t } = lab;
  const digit = inked(lab);
  // Until the user pins a digit, another sample of the same class stands in.
  const sample = model.clear.find(
    ({ labels, pixels }) => labels.includes(chosen?.output ?? -1) && pixels !== digit?.pixels,
  );
  const source = view.pinned ?? (sample ? { pixels: sample.pixels } : digit);
  const outputs = useFollow(() => source && { source }, lab.backend.transform)?.v[0];
  const ends = chosen && outputs && { ...chosen, start: outputs[chosen.output] };

  /** @param {number[]} amounts */
  const useBlends = (amounts) =>
    useFollow(
      () => (ends ? { ...ends, amounts } : null),
      ({ start, vector, output, amounts }) =>
        decodeAs(
          lab,
          output,
          amounts.map((amount) => morph(start, vector, amount)),
        ),
    );
  const [now, frames] = [useBlends([view.blend]), useBlends(FRAMES)];

  function words() {
    if (view.pinned && (!ends || same(view.pinned, digit))) return t("pose.morph.waiting");
    if (!ends) return t("home.empty");
    if (same(source, digit)) return t("pose.morph.alone");
    const length = norm(ends.start);
    const kind = view.pinned ? (length < SHORT ? "short" : "pinned") : "sample";
    const values = { name: model.names[ends.output], answer: answerIn(lab, outputs ?? []) };
    return t(`pose.morph.${kind}`, { ...values, length: fixed(length) });
  }
  const pictures = { from: frames?.[0], now: now?.[0], to: frames?.at(-1) };
  const trio = Object.entries(pictures).map(([name, image]) =>
    captioned(image, t(`pose.morph.${name}`), `morph-${name}`),
  );
  return h(
    "div",
    { class: "stack morph" },
    h("div", { class: "headline" }, sentence(words(), "morph-sentence"), h(PinButtons)),
    h("div", { class: "trio" }, trio),
    h(Slider, {
      ...{ value: view.blend, min: 0, max: 1, readout: percent(view.blend), testid: "morph-blend" },
      label: t("pose.morph.blend"),
      set: (blend) => act({ blend }),
    }),
    across(FRAMES.map((_, n) => h(Picture, { image: frames?.[n] }))),
    h(VectorBars, {
      name: "morph",
      bars: ends && morph(ends.start, ends.vector, view.blend),
      dashes: ends?.vector,
    }),
  );
}
