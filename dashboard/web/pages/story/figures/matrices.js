// @ts-check
// A pose matrix as a product of three, and the same in space.

import { fixed, signed } from "../../../maths/format.js";
import {
  apply,
  product,
  project,
  rotation,
  scaling,
  seenFrom,
  translation,
} from "../../../maths/toys/matrices.js";
import { DOOR, HOUSE, LETTER } from "../../../maths/toys/shapes.js";
import { knob, release } from "../../../state/knobs.js";
import { button, KnobSlider, labelled, select } from "../../../ui/controls.js";
import { h, note, row, useLab } from "../../../ui/h.js";
import { Handle, path, pathOf, Stage } from "../../../views/plane/stage.js";
import { beside, formula, inDegrees, matrix, productOf } from "./layout.js";

const ORDERS = ["STR", "SRT", "TSR", "TRS", "RST", "RTS"]; // as written, so the last acts first

/** @param {import("../../../state/lab.js").Lab} lab @param {string} name @param {number[][]} rows
 * @param {string} [kind] */
const named = ({ rich }, name, rows, kind) =>
  matrix(name, rows, h("span", {}, rich(`matrices.symbols.${name}`)), kind);

export function ThreeMatrices() {
  const lab = useLab();
  const { t, rich } = lab;
  const knobs = [
    knob(lab, "matrices.angle", 30, -180, 180, 5),
    knob(lab, "matrices.x", 2, -3, 3, 0.1),
    knob(lab, "matrices.y", 0, -3, 3, 0.1),
    knob(lab, "matrices.scale", 0.5, 0.25, 1.5, 0.05),
    knob(lab, "matrices.order", 0, 0, ORDERS.length - 1),
  ];
  const [angle, x, y, scale, order] = knobs;
  /** @type {Record<string, number[][]>} */
  const matrices = {
    R: rotation(angle.get()),
    T: translation(x.get(), y.get()),
    S: scaling(scale.get()),
  };
  const letters = [...ORDERS[order.get()]];
  const factors = letters.map((letter) => matrices[letter]);
  const shapes = ["guide", "guide", "result"].map((kind, n) =>
    path(kind, pathOf([apply(product(...factors.slice(-1 - n)), LETTER)])),
  );
  const orders = ORDERS.map((each) => {
    const [c, b, a] = [...each].map((letter) => t(`matrices.verbs.${letter}`));
    return t("matrices.sequence", { a, b, c });
  });
  const inUnits = (/** @type {number} */ value) => signed(value, 1);
  const title = t("matrices.order");
  return [
    beside(
      h(
        Stage,
        { label: t("matrices.stage"), reach: 4, grid: 1 },
        path("original", pathOf([LETTER])),
        shapes,
      ),
      h(KnobSlider, { knob: angle, label: rich("matrices.rotate"), format: inDegrees }),
      h(KnobSlider, { knob: x, label: rich("matrices.right"), format: inUnits }),
      h(KnobSlider, { knob: y, label: rich("matrices.up"), format: inUnits }),
      h(KnobSlider, { knob: scale, label: rich("matrices.scale") }),
      labelled(
        title,
        select(title, [...orders.entries()], order.get(), order.set, { testid: "order" }),
      ),
      row(button(t("matrices.example"), () => release(lab, knobs), { testid: "preset-example" })),
      note(t("matrices.hint")),
    ),
    formula(
      productOf(
        letters.map((letter) => named(lab, letter, matrices[letter])),
        "=",
        named(lab, "M", product(...factors), "whole"),
      ),
    ),
  ];
}

export function Camera() {
  const lab = useLab();
  const azimuth = knob(lab, "camera.azimuth", 30, -180, 180, 5);
  const elevation = knob(lab, "camera.elevation", 20, -80, 80, 5);
  const distance = knob(lab, "camera.distance", 6, 4, 12, 0.5);
  const pose = seenFrom(azimuth.get(), elevation.get(), distance.get());
  const seen = (/** @type {number[][]} */ line) => apply(pose, line).map(project);
  const label = lab.t("matrices.camera.stage");
  const surface = h("rect", { x: -0.5, y: -0.5, width: 1, height: 1 });
  return beside(
    h(
      Stage,
      { label, reach: 0.5 },
      [path("wire", pathOf(HOUSE.map(seen))), path("result", pathOf([seen(DOOR)]))],
      h(Handle, { knobs: [azimuth, elevation], label, gain: 240 }, surface),
    ),
    note(label),
    formula(productOf(named(lab, "P", pose, "whole"))),
    h(KnobSlider, {
      knob: distance,
      label: lab.t("matrices.camera.distance"),
      format: (far) => fixed(far, 1),
    }),
    h("p", {}, lab.rich("matrices.camera.hint")),
  );
}
