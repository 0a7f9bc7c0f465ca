// @ts-check

import { attr, fill, h, svg } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { watch } from "../../../shell/store.js";
import { fixed, rich, signed, t } from "../../../shell/text.js";
import { tint } from "../../../widgets/colours.js";
import { button } from "../../../widgets/controls.js";
import { knob, knobSlider, turn } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";
import { faceParts, posesOf, shapes } from "../parts.js";
import { placed, stage, turnable } from "../stage.js";

// How a predicted whole is drawn: an outline that shows where it is and which way is up.
const GHOSTS = {
  face: "M0 16A13 16 0 1 1 0.01 16M-3 16L0 19L3 16",
  boat: "M-11 -1H11L7 -7H-7ZM0 -1V12L9 3H0",
};

const PRESETS = {
  face: Object.values(shapes.wholes.face).flat(),
  turned: [-5, 5, 45, 0, 0, 45, 6, -6, 45],
  scrambled: [5, -12, 0, -13, -3, 0, 4, 11, 0],
  boat: Object.values(shapes.wholes.boat).flat(),
};

export default function face() {
  const parts = faceParts("face");
  const wholes = /** @type {(keyof typeof GHOSTS)[]} */ (Object.keys(shapes.wholes));
  const iterations = knob("face.iterations", 3, 1, 6);

  const board = stage(t("face.stage"), 28);
  const ghosts = parts.map(() =>
    wholes.map((whole) => svg("path", { class: `ghost ${whole}`, d: GHOSTS[whole] })),
  );
  const levers = parts.map(({ name, knobs, pose }) => {
    const reach = name === "nose" ? 7 : 12;
    const lever = svg(
      "g",
      { class: "lever" },
      svg("circle", { cx: reach, r: 2.4 }),
      svg("circle", { class: "grip", cx: reach, r: 1.2 }),
    );
    watch(pose, (now) => attr(lever, { transform: placed(now) }));
    return turnable(lever, t("face.turn", { part: t(`lessons.parts.${name}`) }), knobs[2], pose);
  });
  board.layer.append(...ghosts.flat(), ...parts.map(({ element }) => element), ...levers);

  const table = h("table", { class: "numbers ballot" });
  const meters = h("div", { class: "meters" });
  const sum = formula();
  follow(
    "face",
    () => ({ parts: posesOf(parts), iterations: iterations.get() }),
    (reply) => {
      if (!reply) return;
      ghosts.forEach((row, i) => {
        row.forEach((ghost, j) => {
          attr(ghost, {
            transform: placed(reply.predictions[i][j]),
            style: `stroke-width:${6 * reply.c[i][j]}px`,
          });
        });
      });
      fill(table, ballot(reply, parts, wholes));
      fill(
        meters,
        wholes.flatMap((whole, j) => meter(whole, reply.lengths[j])),
      );
      const [eyes, nose, mouth] = reply.c.map((/** @type {number[]} */ row) => fixed(row[0]));
      fill(
        sum,
        rich("face.formula", {
          eyes,
          nose,
          mouth,
          s: fixed(reply.s[0]),
          v: fixed(reply.lengths[0]),
        }),
      );
    },
  );

  const knobs = parts.flatMap((each) => each.knobs);
  const presets = Object.entries(PRESETS).map(([name, values]) =>
    button(t(`lessons.presets.${name}`), () => turn(knobs, values), { testid: `preset-${name}` }),
  );
  return lesson([
    h(
      "div",
      { class: "halves lopsided" },
      h("div", { class: "stack" }, h("h3", {}, t("face.stage")), board.element),
      h(
        "div",
        { class: "stack" },
        h("div", { class: "row" }, presets),
        h("p", { class: "note" }, rich("face.hint")),
        table,
        meters,
        knobSlider(iterations, t("routing.iterations"), String),
      ),
    ),
    sum,
  ]);
}

/** @param {any} reply @param {{name: string}[]} parts @param {string[]} wholes */
function ballot({ b, c }, parts, wholes) {
  const symbols = wholes
    .flatMap(() => ["b", "c"])
    .map((name) => h("th", {}, rich(`routing.variables.${name}`)));
  const rows = parts.map(({ name }, i) =>
    h(
      "tr",
      {},
      h("th", {}, t(`lessons.parts.${name}`)),
      wholes.flatMap((whole, j) => [
        h("td", {}, signed(b[i][j])),
        h("td", { style: tint(2 * c[i][j] - 1), testid: `c-${name}-${whole}` }, fixed(c[i][j])),
      ]),
    ),
  );
  const titles = wholes.map((whole) =>
    h("th", { colspan: 2, class: whole }, t(`lessons.wholes.${whole}`)),
  );
  return [h("tr", {}, h("td"), titles), h("tr", {}, h("td"), symbols), ...rows];
}

/** @param {string} whole @param {number} length */
const meter = (whole, length) => [
  h("span", {}, rich("face.length", { whole: t(`lessons.wholes.${whole}`) })),
  h("span", { class: `meter ${whole}`, style: `--level:${length}` }),
  h("b", { class: "readout", testid: `length-${whole}` }, fixed(length)),
];
