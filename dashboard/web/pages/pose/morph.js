// @ts-check
// From one drawing of a digit to another, through the capsule's space.

import { pinButtons } from "../../views/pad/pin.js";
import { inked } from "../../state/digit.js";
import { morph } from "../../maths/moves.js";
import { range } from "../../maths/numbers.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { percent } from "../../maths/format.js";
import { same } from "../../maths/same.js";
import { longest } from "../../maths/vectors.js";
import { decodeAs } from "../../views/capsule.js";
import { slider } from "../../ui/controls.js";
import { captioned, picture } from "../../ui/picture.js";
import { vectorBars } from "./vector.js";

const FRAMES = 9;

/** @type {import("./page.js").Tab} */
export function morphView(lab, { chosen }, isOpen) {
  const { view, update } = lab.store;
  const { t } = lab.text;
  const { names, clear } = lab.model;

  /** Until the user pins one, another sample of the same class stands in. */
  function start() {
    const other = clear.find(
      ({ label, pixels }) => label === chosen()?.output && pixels !== inked(lab)?.pixels,
    );
    return view.pinned ?? (other ? { pixels: other.pixels } : inked(lab));
  }

  const [from, now, to] = ["from", "now", "to"].map((name) =>
    captioned(t(`pose.morph.${name}`), `morph-${name}`),
  );
  const sentence = h("p", { class: "sentence", testid: "morph-sentence" });
  const strip = h("div", { class: "decoded film" });
  const bars = vectorBars(lab, "morph");
  const other = follow(
    lab,
    () => (isOpen() ? start() : null),
    (source) => lab.backend.transform({ source }),
  );

  /** The two ends, in the chosen capsule. */
  function ends() {
    const [capsule, v] = [chosen(), other()?.v[0]];
    return capsule && v ? { ...capsule, first: v[capsule.output], winner: longest(v) } : null;
  }
  /** @param {() => number[]} amounts @param {(images: Uint8Array[] | null) => void} show */
  const blends = (amounts, show) =>
    follow(
      lab,
      () => {
        const path = ends();
        return path && { ...path, amounts: amounts() };
      },
      ({ first, vector, output, amounts }) =>
        decodeAs(
          lab,
          output,
          amounts.map((amount) => morph(first, vector, amount)),
        ),
      show,
    );
  blends(
    () => [view.blend],
    (images) => now.show(images?.[0]),
  );
  blends(
    () => range(FRAMES).map((n) => n / (FRAMES - 1)),
    (frames) => {
      from.show(frames?.[0]);
      to.show(frames?.at(-1));
      fill(
        strip,
        range(FRAMES).map((n) => picture("", frames?.[n])),
      );
    },
  );
  lab.store.watch(
    () => ({ path: ends(), amount: view.blend, pinned: view.pinned }),
    ({ path, amount, pinned }) => {
      bars.show(path ? morph(path.first, path.vector, amount) : undefined, path?.vector);
      if (!path) return void fill(sentence, t(pinned ? "pose.morph.waiting" : "home.empty"));
      const unpinned = same(start(), inked(lab)) ? "alone" : "sample";
      const another = path.winner === path.output ? "pinned" : "different";
      const kind = !pinned ? unpinned : same(pinned, inked(lab)) ? "waiting" : another;
      fill(
        sentence,
        t(`pose.morph.${kind}`, { name: names[path.output], other: names[path.winner] }),
      );
    },
  );

  const blend = slider(lab, {
    label: t("pose.morph.blend"),
    min: 0,
    max: 1,
    get: () => view.blend,
    set: (amount) => update({ blend: amount }),
    format: percent,
    testid: "morph-blend",
  });
  return h(
    "div",
    { class: "stack morph" },
    h("div", { class: "row" }, h("div", { class: "grow" }, sentence), pinButtons(lab)),
    h("div", { class: "decoded trio" }, from.element, now.element, to.element),
    blend.element,
    strip,
    bars.element,
  );
}
