// @ts-check
// Moving the input, and watching the capsule follow it or fail to.

import { fixed, signed } from "../../maths/format.js";
import { same } from "../../maths/same.js";
import { cosine, norm } from "../../maths/vectors.js";
import { inked } from "../../state/digit.js";
import { CHANGE_RANGES, defaults } from "../../state/view.js";
import { button, Slider } from "../../ui/controls.js";
import { across, h, sentence, useFollow, useLab } from "../../ui/h.js";
import { captioned } from "../../ui/picture.js";
import { decodeAs } from "../../views/capsule.js";
import { answerIn } from "../../views/reading.js";
import { MoveCurves } from "./move-curves.js";
import { VectorBars } from "./vector.js";

const UNCHANGED = defaults().change;

/** Each one's step and readout. @type {[keyof typeof UNCHANGED, number, (value: number) => string][]} */
const CONTROLS = [
  ["rotation", 1, (value) => `${signed(value, 0)}°`],
  ["x", 0.25, signed],
  ["y", 0.25, signed],
  ["scale", 0.01, (value) => `×${fixed(value)}`],
  ["thickness", 0.05, signed],
];

/** @param {import("./page.js").TabProps} props */
export function Equivariance({ chosen }) {
  const lab = useLab();
  const { view, act, t, rich } = lab;
  const [source, output] = [inked(lab), chosen?.output];
  const moved = useFollow(
    () => (source && output !== undefined ? { source, output, change: view.change } : null),
    async ({ source, output, change }) => {
      const { images, v } = await lab.backend.transform({ source, changes: [{}, change] });
      if (!images[1].data.some(Boolean)) return { words: t("pose.moved.gone") };
      const [before, after] = v.map((outputs) => outputs[output]);
      const words = rich(`pose.moved.${same(change, UNCHANGED) ? "still" : "turned"}`, {
        name: lab.model.names[output],
        answer: answerIn(lab, v[1]),
        before: fixed(norm(before)),
        after: fixed(norm(after)),
        turn: fixed((Math.acos(cosine(before, after)) * 180) / Math.PI, 0),
      });
      const [decoded] = await decodeAs(lab, output, [after]);
      return { words, input: images[1], decoded, before, after };
    },
  );

  const sliders = CONTROLS.map(([axis, step, format]) => {
    const [value, [min, max]] = [view.change[axis], CHANGE_RANGES[axis]];
    return h(Slider, {
      ...{ value, min, max, step, rest: UNCHANGED[axis], readout: format(value) },
      label: t(`figures.axes.${axis}`),
      set: (next) => act({ axis, change: { ...view.change, [axis]: next } }),
      testid: `move-${axis}`,
    });
  });
  const reset = button(t("home.reset"), () => act({ change: UNCHANGED }), {
    testid: "move-reset",
    dimmed: same(view.change, UNCHANGED),
  });
  const pictures = across(
    captioned(moved?.input, t("pose.moved.input"), "moved-input"),
    captioned(moved?.decoded, t("pose.moved.decoded"), "moved-decoded"),
  );
  return h(
    "div",
    { class: "stack moved" },
    sentence(moved?.words ?? (!source && t("home.empty")), "moved-sentence"),
    h("div", { class: "halves" }, h("div", { class: "movers" }, sliders, reset), pictures),
    h(VectorBars, { name: "moved", bars: moved?.after, dashes: moved?.before }),
    h(MoveCurves, { source, output }),
  );
}
