// @ts-check

import { attr, fill, h, svg } from "../../../ui/h.js";
import { fixed, signed } from "../../../maths/format.js";
import { button, select } from "../../../ui/controls.js";
import { knob, knobSlider, release } from "../../../state/knobs.js";
import { card, formula, halves, lesson, note, row, stack, titled } from "../frame.js";
import {
  apply,
  product,
  project,
  rotation,
  scaling,
  seenFrom,
  translation,
} from "../maths/matrices.js";
import { DOOR, HOUSE, LETTER } from "../maths/shapes.js";
import { draggable, pathOf, stage } from "../stage.js";

/** @typedef {import("../../../state/lab.js").Lab} Lab */

const ORDERS = ["STR", "SRT", "TSR", "TRS", "RST", "RTS"]; // as written, so the last acts first

/** @param {Lab} lab @param {string} name @param {number[][]} rows */
function matrix({ text }, name, rows) {
  const cells = rows.flat().map((value) => h("span", {}, fixed(value).replace(/\.00$/, "")));
  const grid = h("span", { style: `--columns:${rows.length}`, testid: `matrix-${name}` }, cells);
  return h("span", { class: "matrix" }, grid, text.rich(`matrices.symbols.${name}`));
}

/** @param {Lab} lab */
export default function matrices(lab) {
  const { rich, t } = lab.text;
  const knobs = [
    knob(lab, "matrices.angle", 30, -180, 180, 5),
    knob(lab, "matrices.x", 2, -3, 3, 0.1),
    knob(lab, "matrices.y", 0, -3, 3, 0.1),
    knob(lab, "matrices.scale", 0.5, 0.25, 1.5, 0.05),
    knob(lab, "matrices.order", 0, 0, ORDERS.length - 1),
  ];
  const [angle, x, y, scale, order] = knobs;
  const orders = select(t("matrices.order"), (n) => order.set(Number(n)), { testid: "order" });
  const options = ORDERS.map((letters, index) => {
    const [c, b, a] = [...letters].map((letter) => t(`matrices.verbs.${letter}`));
    return [index, t("matrices.sequence", { a, b, c })];
  });

  const board = stage(t("matrices.stage"), 4, 1);
  const steps = ["guide", "guide", "result"].map((kind) => svg("path", { class: kind }));
  board.layer.append(svg("path", { class: "original", d: pathOf([LETTER]) }), ...steps);
  const sum = formula();
  lab.store.watch(
    () => knobs.map((each) => each.get()),
    ([degrees, right, up, factor, index]) => {
      /** @type {Record<string, number[][]>} */
      const named = { R: rotation(degrees), T: translation(right, up), S: scaling(factor) };
      const factors = [...ORDERS[index]].map((letter) => named[letter]);
      for (const [n, step] of steps.entries())
        attr(step, { d: pathOf([apply(product(...factors.slice(-1 - n)), LETTER)]) });
      const written = [...ORDERS[index]].map((letter) => matrix(lab, letter, named[letter]));
      fill(
        sum,
        h("div", { class: "product" }, written, "=", matrix(lab, "M", product(...factors))),
      );
      orders.show(options, index);
    },
  );

  const controls = stack(
    knobSlider(lab, angle, rich("matrices.rotate"), (value) => `${signed(value, 0)}°`),
    knobSlider(lab, x, rich("matrices.right"), (value) => signed(value, 1)),
    knobSlider(lab, y, rich("matrices.up"), (value) => signed(value, 1)),
    knobSlider(lab, scale, rich("matrices.scale")),
    h("label", { class: "row wide" }, t("matrices.order"), orders.element),
    row(button(t("matrices.example"), () => release(lab, knobs), { testid: "preset-example" })),
  );
  const drawing = titled(t("matrices.stage"), board.element);
  const playground = card(halves(drawing, controls), sum, note(t("matrices.hint")));
  return lesson(lab, () => ({ right: "no" }), playground, camera(lab));
}

/** @param {Lab} lab */
function camera(lab) {
  const { rich, t } = lab.text;
  const azimuth = knob(lab, "camera.azimuth", 30, -180, 180, 5);
  const elevation = knob(lab, "camera.elevation", 20, -80, 80, 5);
  const distance = knob(lab, "camera.distance", 6, 4, 12, 0.5);
  const title = t("matrices.camera.stage");
  const board = stage(title, 0.5);
  const [house, door] = [svg("path", { class: "wire" }), svg("path", { class: "result" })];
  const surface = svg("rect", { x: -0.5, y: -0.5, width: 1, height: 1 });
  board.layer.append(house, door, draggable(lab, surface, title, [azimuth, elevation], 240));
  const written = h("div", { class: "formula" });
  lab.store.watch(
    () => seenFrom(azimuth.get(), elevation.get(), distance.get()),
    (pose) => {
      const seen = (/** @type {number[][]} */ line) => apply(pose, line).map(project);
      attr(house, { d: pathOf(HOUSE.map(seen)) });
      attr(door, { d: pathOf([seen(DOOR)]) });
      fill(written, h("div", { class: "product" }, matrix(lab, "P", pose)));
    },
  );
  const numbers = titled(
    t("matrices.camera.title"),
    written,
    knobSlider(lab, distance, t("matrices.camera.distance"), (value) => fixed(value, 1)),
    h("p", {}, rich("matrices.camera.hint")),
  );
  return card(halves(titled(title, board.element), numbers));
}
