// @ts-check

import { attr, fill, h, svg } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { watch } from "../../../shell/store.js";
import { fixed, rich, signed, t } from "../../../shell/text.js";
import { button, select } from "../../../widgets/controls.js";
import { knob, knobSlider, release } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";
import { draggable, pathOf, stage } from "../stage.js";

const ORDERS = ["STR", "SRT", "TSR", "TRS", "RST", "RTS"];
const degrees = (/** @type {number} */ value) => `${signed(value, 0)}°`;

/** @param {string} name @param {number[][]} rows */
function matrix(name, rows) {
  const cells = rows.flat().map((value) => h("span", {}, fixed(value).replace(/\.00$/, "")));
  const grid = h("span", { style: `--columns:${rows.length}`, testid: `matrix-${name}` }, cells);
  return h("span", { class: "matrix" }, grid, h("i", {}, name));
}

export default function matrices() {
  const [angle, x, y, scale, order] = [
    knob("matrices.angle", 30, -180, 180, 5),
    knob("matrices.x", 2, -3, 3, 0.1),
    knob("matrices.y", 0, -3, 3, 0.1),
    knob("matrices.scale", 0.5, 0.25, 1.5, 0.05),
    knob("matrices.order", 0, 0, ORDERS.length - 1),
  ];
  const board = stage(t("matrices.stage"), 4, 1);
  const outlines = ["original", "guide", "guide", "result"].map((kind) =>
    svg("path", { class: kind }),
  );
  board.layer.append(...outlines);
  const product = formula();
  follow(
    "matrices",
    () => ({
      angle: angle.get(),
      x: x.get(),
      y: y.get(),
      scale: scale.get(),
      order: ORDERS[order.get()],
    }),
    (reply) => {
      if (!reply) return;
      for (const [n, outline] of outlines.entries())
        attr(outline, { d: pathOf([reply.stages[n]]) });
      const factors = reply.factors.map((/** @type {[string, number[][]]} */ [name, rows]) =>
        matrix(name, rows),
      );
      fill(product, h("div", { class: "product" }, factors, "=", matrix("M", reply.product)));
    },
  );

  const orders = select(t("matrices.order"), (index) => order.set(Number(index)), {
    testid: "order",
  });
  const options = ORDERS.map((letters, index) => {
    const [c, b, a] = [...letters].map((letter) => t(`matrices.verbs.${letter}`));
    return [index, t("matrices.sequence", { a, b, c })];
  });
  watch(order.get, (index) => orders.show(options, index));

  const controls = h(
    "div",
    { class: "stack" },
    knobSlider(angle, rich("matrices.rotate"), degrees),
    knobSlider(x, rich("matrices.right"), (value) => signed(value, 1)),
    knobSlider(y, rich("matrices.up"), (value) => signed(value, 1)),
    knobSlider(scale, rich("matrices.scale")),
    h("label", { class: "row wide" }, t("matrices.order"), orders.element),
    h(
      "div",
      {},
      button(t("matrices.example"), () => release([angle, x, y, scale, order]), {
        testid: "preset-example",
      }),
    ),
    h("p", { class: "note" }, t("matrices.hint")),
  );
  const drawing = h("div", { class: "stack" }, h("h3", {}, t("matrices.stage")), board.element);
  return lesson([h("div", { class: "halves" }, drawing, controls), product], [camera()]);
}

function camera() {
  const azimuth = knob("camera.azimuth", 30, -180, 180, 5);
  const elevation = knob("camera.elevation", 20, -80, 80, 5);
  const distance = knob("camera.distance", 6, 4, 12, 0.5);
  const board = stage(t("matrices.camera.stage"), 0.5);
  const [house, door] = [svg("path", { class: "wire" }), svg("path", { class: "result" })];
  const surface = svg("rect", { class: "surface", x: -0.5, y: -0.5, width: 1, height: 1 });
  board.layer.append(
    house,
    door,
    draggable(surface, t("matrices.camera.stage"), [azimuth, elevation], 240),
  );
  const pose = h("div", { class: "formula" });
  follow(
    "camera",
    () => ({ azimuth: azimuth.get(), elevation: elevation.get(), distance: distance.get() }),
    (reply) => {
      if (!reply) return;
      attr(house, { d: pathOf(reply.house) });
      attr(door, { d: pathOf([reply.door]) });
      fill(pose, h("div", { class: "product" }, matrix("P", reply.pose)));
    },
  );
  return h(
    "section",
    { class: "card" },
    h(
      "div",
      { class: "halves" },
      h("div", { class: "stack" }, h("h3", {}, t("matrices.camera.stage")), board.element),
      h(
        "div",
        { class: "stack" },
        h("h3", {}, t("matrices.camera.title")),
        pose,
        knobSlider(distance, t("matrices.camera.distance"), (value) => fixed(value, 1)),
        h("p", {}, rich("matrices.camera.hint")),
      ),
    ),
  );
}
