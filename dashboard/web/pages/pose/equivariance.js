// @ts-check
// Moving the input, and watching the capsule follow it or fail to.

import { inked } from "../../draw/source.js";
import { context } from "../../shell/context.js";
import { fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { update, view } from "../../shell/store.js";
import { fixed, rich, signed, t } from "../../shell/text.js";
import { chart } from "../../widgets/chart.js";
import { button, slider } from "../../widgets/controls.js";
import { captioned } from "../../widgets/image.js";
import { vectorBars } from "./vector.js";

/** Each one's step and readout. @type {[keyof typeof view.change, number, (value: number) => string][]} */
const CONTROLS = [
  ["rotation", 1, (value) => `${signed(value, 0)}°`],
  ["x", 0.25, signed],
  ["y", 0.25, signed],
  ["scale", 0.01, (value) => `×${fixed(value)}`],
  ["thickness", 0.05, signed],
];

/** @param {import("./page.js").Capsule} capsule @param {() => boolean} isOpen */
export function equivarianceView({ chosen }, isOpen) {
  const { names } = context.model;
  const unchanged = context.setup.defaults.change;
  const subject = () =>
    isOpen() && inked() && chosen() ? { source: inked(), output: chosen()?.output } : null;

  const input = captioned(t("pose.moved.input"), "moved-input");
  const decoded = captioned(t("pose.moved.decoded"), "moved-decoded");
  const sentence = h("p", { class: "sentence", testid: "moved-sentence" });
  const bars = vectorBars(
    "moved-vector",
    rich("pose.moved.vector"),
    rich("pose.moved.vector_hint"),
  );
  follow(
    "equivariance",
    () => subject() && { ...subject(), change: view.change },
    (reply) => {
      const output = chosen()?.output;
      input.show(reply?.image);
      decoded.show(reply?.decoded);
      bars.show(reply?.after, reply?.before);
      if (!reply || output === undefined) return fill(sentence, t("home.empty"));
      const [before, after] = reply.lengths.map((/** @type {number} */ length) => fixed(length));
      const still = JSON.stringify(view.change) === JSON.stringify(unchanged);
      const kind = still ? "still" : reply.winner === output ? "holds" : "lost";
      const values = {
        name: names[output],
        other: names[reply.winner],
        before,
        after,
        turn: fixed(reply.turn, 0),
      };
      fill(sentence, rich(`pose.moved.${kind}`, values));
    },
  );

  const [lengths, numbers] = [chart("moved-lengths"), chart("moved-pose")];
  // The control on the charts' axis is left out of the request, so dragging it asks for nothing.
  follow(
    "equivarianceCurve",
    () =>
      subject() && {
        ...subject(),
        axis: view.axis,
        change: { ...view.change, [view.axis]: undefined },
      },
    (reply) => Promise.all([lengths.show(reply?.lengths), numbers.show(reply?.pose)]),
    { settle: 100 },
  );

  const sliders = CONTROLS.map(([axis, step, format]) =>
    slider({
      label: t(`figures.axes.${axis}`),
      min: context.setup.limits.change[axis][0],
      max: context.setup.limits.change[axis][1],
      step,
      rest: unchanged[axis],
      get: () => view.change[axis],
      set: (value) => update({ axis, change: { ...view.change, [axis]: value } }),
      format,
      testid: `move-${axis}`,
    }),
  );
  const reset = button(t("home.reset"), () => update({ change: unchanged }), {
    testid: "move-reset",
  });
  return h(
    "div",
    { class: "stack moved" },
    sentence,
    h(
      "div",
      { class: "halves" },
      h(
        "div",
        { class: "movers" },
        sliders.map(({ element }) => element),
        reset,
      ),
      h("div", { class: "decoded" }, input.element, decoded.element),
    ),
    bars.element,
    h("div", { class: "halves charts" }, lengths.element, numbers.element),
  );
}
