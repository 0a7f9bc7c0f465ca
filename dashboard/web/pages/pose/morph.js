// @ts-check
// From one drawing of a digit to another, through the capsule's space.

import { pinButtons } from "../../draw/pin.js";
import { inked } from "../../draw/source.js";
import { context } from "../../shell/context.js";
import { fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { update, view } from "../../shell/store.js";
import { percent, rich, t } from "../../shell/text.js";
import { slider } from "../../widgets/controls.js";
import { captioned, picture } from "../../widgets/image.js";
import { vectorBars } from "./vector.js";

/** @param {import("./page.js").Capsule} capsule @param {() => boolean} isOpen */
export function morphView({ chosen }, isOpen) {
  const { names, clear } = context.model;

  /** Until the user pins one, another sample of the same class stands in. */
  function start() {
    const other = clear.find(
      ({ label, pixels }) => label === chosen()?.output && pixels !== inked()?.pixels,
    );
    return view.pinned ?? (other ? { pixels: other.pixels } : inked());
  }

  const [from, now, to] = ["from", "now", "to"].map((name) =>
    captioned(t(`pose.morph.${name}`), `morph-${name}`),
  );
  const sentence = h("p", { class: "sentence", testid: "morph-sentence" });
  const strip = h("div", { class: "decoded film" });
  const bars = vectorBars(
    "morph-vector",
    rich("pose.morph.vector"),
    rich("pose.morph.vector_hint"),
  );
  follow(
    "morph",
    () =>
      isOpen() && chosen() && start() ? { ...chosen(), pinned: start(), blend: view.blend } : null,
    (reply) => {
      const capsule = chosen();
      from.show(reply?.frames[0]);
      now.show(reply?.now);
      to.show(reply?.frames.at(-1));
      fill(
        strip,
        reply?.frames.map((/** @type {string} */ frame) => picture("", frame)),
      );
      bars.show(reply?.vector, capsule?.vector);
      if (!reply || !capsule) return fill(sentence, t("home.empty"));
      const unpinned = start() === view.source || !clear.length ? "alone" : "sample";
      const pinned = reply.pinnedWinner === capsule.output ? "pinned" : "different";
      const kind = view.pinned ? pinned : unpinned;
      fill(
        sentence,
        t(`pose.morph.${kind}`, { name: names[capsule.output], other: names[reply.pinnedWinner] }),
      );
    },
  );

  const blend = slider({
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
    h("div", { class: "row" }, h("div", { class: "grow" }, sentence), pinButtons()),
    h("div", { class: "decoded trio" }, from.element, now.element, to.element),
    blend.element,
    strip,
    bars.element,
  );
}
