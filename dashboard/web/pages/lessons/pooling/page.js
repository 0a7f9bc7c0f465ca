// @ts-check

import { attr, fill, h, svg } from "../../../ui/h.js";
import { fixed, signed } from "../../../maths/format.js";
import { button } from "../../../ui/controls.js";
import { picture } from "../../../ui/picture.js";
import { knob, knobSlider, release, turn } from "../../../state/knobs.js";
import { card, formula, lesson, lopsided, note, row, titled } from "../frame.js";
import { matrixOf, poseOf, product, rotation } from "../maths/matrices.js";
import { detect, REACH, THRESHOLD } from "../maths/pooling.js";
import { SCRAMBLED } from "../maths/shapes.js";
import { faceParts, paintMap } from "../parts.js";
import { stage } from "../stage.js";

/** @param {import("../../../state/lab.js").Lab} lab */
export default function pooling(lab) {
  const { rich, t } = lab.text;
  const parts = faceParts(lab);
  const angle = knob(lab, "pooling.turn", 0, -180, 180, 5);
  const knobs = [...parts.flatMap((each) => each.knobs), angle];

  const board = stage(t("pooling.stage"), REACH);
  const face = svg("g", {}, svg("ellipse", { class: "guide", rx: 14, ry: 17 }));
  face.append(...parts.map(({ element }) => element));
  board.layer.append(face);

  const maps = parts.map(({ title }) => picture(t("pooling.map", { part: title })));
  const maxima = parts.map(({ name }) => h("b", { testid: `pooled-${name}` }));
  const detectors = parts.map(({ title }, n) => {
    const caption = rich("pooling.pooled", { part: title, value: maxima[n] });
    return h("figure", { class: "captioned" }, maps[n], h("figcaption", {}, caption));
  });
  const verdict = h("strong", { class: "answer", testid: "verdict" });
  const sum = formula();
  const turned = (/** @type {number[]} */ pose) =>
    poseOf(product(rotation(angle.get()), matrixOf(pose)));
  lab.store.watch(
    () => Object.fromEntries(parts.map(({ name, pose }) => [name, turned(pose())])),
    (poses) => {
      attr(face, { transform: `rotate(${angle.get()})` });
      const pooled = detect(poses).map(({ map, pooled }, n) => {
        paintMap(maps[n], map);
        fill(maxima[n], fixed(pooled));
        return pooled;
      });
      const score = Math.min(...pooled); // a face needs all of its parts
      const isFace = score >= THRESHOLD;
      fill(attr(verdict, { "data-yes": isFace }), t(isFace ? "pooling.face" : "pooling.no_face"));
      const values = { pooled: pooled.map((each) => fixed(each)).join(", "), score: fixed(score) };
      fill(
        sum,
        rich("pooling.formula", { ...values, bar: `${isFace ? "≥" : "<"} ${fixed(THRESHOLD)}` }),
      );
    },
  );

  const scramble = () => turn(lab, knobs, [...Object.values(SCRAMBLED).flat(), 0]);
  const results = titled(
    t("pooling.detectors"),
    h("div", { class: "decoded" }, detectors),
    note(t("pooling.detectors_hint")),
    verdict,
    knobSlider(lab, angle, t("pooling.turn"), (degrees) => `${signed(degrees, 0)}°`),
    row(
      button(t("lessons.presets.face"), () => release(lab, knobs), { testid: "preset-face" }),
      button(t("lessons.presets.scrambled"), scramble, { testid: "preset-scrambled" }),
    ),
  );
  const playground = card(lopsided(titled(t("pooling.stage"), board.element), results), sum);
  return lesson(lab, () => ({ right: "yes" }), playground);
}
