// @ts-check
// The winning capsule's numbers, and what the decoder draws as one of them changes.

import { signed } from "../../../maths/format.js";
import { knob } from "../../../state/knobs.js";
import { button } from "../../../ui/controls.js";
import { across, h, useFollow, useLab } from "../../../ui/h.js";
import { captioned } from "../../../ui/picture.js";
import { decodeAs, nameOf, Posing, useCapsule } from "../../../views/capsule.js";
import { useDigitTrace } from "../../../views/reading.js";

const OFFSETS = [-0.3, -0.15, 0, 0.15, 0.3];
const TALLEST = 0.5; // the number that fills half of a bar

export function Dimensions() {
  const lab = useLab();
  const { t } = lab;
  const { chosen, meanings } = useCapsule(useDigitTrace());
  const dimension = knob(lab, "story.dimension", 2, 0, lab.model.dimensions - 1);
  const d = dimension.get();
  const images = useFollow(
    () => chosen && { ...chosen, d },
    ({ vector, output, d }) =>
      decodeAs(
        lab,
        output,
        OFFSETS.map((offset) => vector.with(d, vector[d] + offset)),
      ),
  );
  const bars = chosen?.vector.map((value, n) => {
    const height = Math.min(Math.abs(value) / TALLEST, 1);
    const bar = h("rect", { x: 0.2, y: value > 0 ? -height : 0, width: 0.6, height });
    const drawing = h(
      "svg",
      { viewBox: "0 -1 1 2", preserveAspectRatio: "none", "aria-hidden": true },
      bar,
    );
    const look = { title: signed(value), "aria-pressed": n === d, testid: `dimension-${n}` };
    return button([drawing, n], () => dimension.set(n), look);
  });
  const meaning = meanings ? nameOf(lab, meanings[d]) : "…";
  const pictures = OFFSETS.map((offset, n) =>
    captioned(images?.[n], offset ? signed(offset) : t("network.as_it_is"), `varied-${n}`),
  );
  return [
    h("h3", {}, t("network.numbers", { name: chosen ? lab.model.names[chosen.output] : "…" })),
    h("div", { class: "capsule-numbers" }, bars),
    h("h3", {}, lab.rich("network.varied", { d, meaning })),
    across(pictures),
  ];
}

export const AllSliders = () => h(Posing, { trace: useDigitTrace() });
