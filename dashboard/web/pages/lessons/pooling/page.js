// @ts-check

import { attr, fill, h, svg } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { watch } from "../../../shell/store.js";
import { fixed, rich, signed, t } from "../../../shell/text.js";
import { button } from "../../../widgets/controls.js";
import { paint, picture } from "../../../widgets/image.js";
import { knob, knobSlider, release, turn } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";
import { faceParts, posesOf, shapes } from "../parts.js";
import { stage } from "../stage.js";

export default function pooling() {
  const parts = faceParts("pooling");
  const angle = knob("pooling.turn", 0, -180, 180, 5);
  const knobs = [...parts.flatMap((each) => each.knobs), angle];

  const board = stage(t("pooling.stage"), shapes.reach);
  const head = svg("ellipse", { class: "guide", rx: 14, ry: 17 });
  const face = svg(
    "g",
    {},
    head,
    parts.map(({ element }) => element),
  );
  board.layer.append(face);
  watch(angle.get, (degrees) => attr(face, { transform: `rotate(${degrees})` }));

  const detectors = parts.map(({ name }) => {
    const map = picture(t("pooling.map", { part: t(`lessons.parts.${name}`) }));
    const pooled = h("b", { testid: `pooled-${name}` });
    const caption = h("figcaption", {}, t(`lessons.parts.${name}`), h("br"), "max = ", pooled);
    return { map, pooled, element: h("figure", { class: "captioned" }, map, caption) };
  });
  const verdict = h("strong", { class: "answer", testid: "verdict" });
  const sum = formula();
  follow(
    "pooling",
    () => ({ parts: posesOf(parts), turn: angle.get() }),
    (reply) => {
      if (!reply) return;
      detectors.forEach(({ map, pooled }, n) => {
        paint(map, reply.maps[n]);
        fill(pooled, fixed(reply.pooled[n]));
      });
      fill(
        attr(verdict, { "data-yes": reply.isFace }),
        t(reply.isFace ? "pooling.face" : "pooling.no_face"),
      );
      const pooled = reply.pooled.map((/** @type {number} */ value) => fixed(value)).join(", ");
      const values = { pooled, score: fixed(reply.score), threshold: fixed(reply.threshold) };
      fill(sum, rich("pooling.formula", { ...values, relation: reply.isFace ? "≥" : "<" }));
    },
  );

  const presets = h(
    "div",
    { class: "row" },
    button(t("lessons.presets.face"), () => release(knobs), { testid: "preset-face" }),
    button(
      t("lessons.presets.scrambled"),
      () => turn(knobs, [5, -12, 0, -13, -3, 0, 4, 11, 0, 0]),
      {
        testid: "preset-scrambled",
      },
    ),
  );
  return lesson([
    h(
      "div",
      { class: "halves lopsided" },
      h("div", { class: "stack" }, h("h3", {}, t("pooling.stage")), board.element),
      h(
        "div",
        { class: "stack" },
        h("h3", {}, t("pooling.detectors")),
        h(
          "div",
          { class: "decoded" },
          detectors.map(({ element }) => element),
        ),
        h("p", { class: "note" }, t("pooling.detectors_hint")),
        verdict,
        knobSlider(angle, t("pooling.turn"), (degrees) => `${signed(degrees, 0)}°`),
        presets,
      ),
    ),
    sum,
  ]);
}
