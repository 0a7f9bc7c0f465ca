// @ts-check
// Every dimension moved in turn, as in the paper's Figure 4, and what that does to the ink.

import { fixed, signed } from "../../maths/format.js";
import { STEPS, sweepOffsets, sweepVectors } from "../../maths/moves.js";
import { range } from "../../maths/numbers.js";
import { PROPERTIES } from "../../maths/shape.js";
import { knob } from "../../state/knobs.js";
import { tint } from "../../ui/colours.js";
import { button, checkbox, Fold, Slider } from "../../ui/controls.js";
import { grow, h, note, useFollow, useLab } from "../../ui/h.js";
import { Picture } from "../../ui/picture.js";
import { numberTable } from "../../ui/table.js";
import { decodeAs, nameOf } from "../../views/capsule.js";
import { saveLoop } from "./sweep-loop.js";

const FIRST_ROWS = 8;
const SPREADS = 3; // a sweep scaled to real digits runs this many standard deviations each way

/** @param {import("./page.js").TabProps} props */
export function Sweep({ chosen, meanings, real }) {
  const lab = useLab();
  const { view, act, model, t } = lab;
  const { dimensions } = model;
  const showsAll = knob(lab, "pose.all", 0, 0, 1);
  const rows = range(showsAll.get() ? dimensions : Math.min(dimensions, FIRST_ROWS));
  const spread = view.bySpread ? real?.spread : null;
  const offsets = rows.map((d) => sweepOffsets(spread ? SPREADS * spread[d] : view.sweepRange));
  const images = useFollow(
    () => chosen && { ...chosen, offsets, holdLength: view.holdLength },
    async ({ vector, output, offsets, holdLength }) => {
      const all = await decodeAs(lab, output, sweepVectors(vector, offsets, holdLength));
      return offsets.map((_, d) => all.slice(d * STEPS, (d + 1) * STEPS));
    },
  );

  /** @param {number} d @param {number} offset @param {number} step */
  function cell(d, offset, step) {
    const title = t("pose.sweep.cell", { d, offset: signed(offset, 3) });
    const load = () => act({ offsets: Array(dimensions).fill(0).with(d, offset), named: [] });
    return button(h(Picture, { image: images?.[d]?.[step] }), load, {
      ...{ class: "thumb", title, "aria-label": title, testid: `sweep-${d}-${step}` },
      tabindex: -1, // the sliders reach every one of these by keyboard
    });
  }
  const end = spread ? `${SPREADS}σ` : fixed(view.sweepRange);
  const grid = h(
    "div",
    { class: "film note", style: `--steps:${STEPS};--rows:${rows.length}`, testid: "sweep" },
    h("span", {}, t("pose.sweep.dimension")),
    h(
      "div",
      { class: "ends" },
      [`−${end}`, "0", `+${end}`].map((at) => h("span", {}, at)),
    ),
    rows.map((d) => [
      h("span", {}, h("b", {}, d), " ", meanings && nameOf(lab, meanings[d])),
      offsets[d].map((offset, step) => cell(d, offset, step)),
    ]),
  );

  const reach = h(Slider, {
    ...{ value: view.sweepRange, min: 0.05, max: 0.5, step: 0.05, testid: "sweep-range" },
    label: t("pose.sweep.range"),
    set: (sweepRange) => act({ sweepRange, bySpread: false }),
    readout: `±${end}`,
  });
  const bySpread = checkbox(
    t("pose.sweep.by_spread"),
    view.bySpread,
    (on) => act({ bySpread: on }),
    {
      testid: "by-spread",
    },
  );
  const all = checkbox(
    t("pose.sweep.all", { n: dimensions }),
    showsAll.get() === 1,
    (on) => showsAll.set(Number(on)),
    { testid: "sweep-all" },
  );
  const loop = button(t("pose.sweep.loop"), () => images && saveLoop(images), {
    testid: "sweep-gif",
    dimmed: !images,
  });
  return h(
    "div",
    { class: "stack sweep" },
    h(
      "div",
      { class: "row unsaved" },
      reach,
      real !== null && bySpread,
      dimensions > FIRST_ROWS && all,
      grow(),
      loop,
    ),
    grid,
    h("p", { class: "note unsaved" }, t("pose.sweep.hint")),
    h(Fold, { name: "pose.effects", title: t("pose.effects.title") }, h(Effects, { meanings })),
  );
}

/** The measurements behind each dimension's name. @param {Pick<import("./page.js").TabProps, "meanings">} props */
function Effects({ meanings }) {
  const lab = useLab();
  const { colours, t } = lab;
  const head = [t("pose.sweep.dimension"), ...PROPERTIES.map((name) => t(`pose.effects.${name}`))];
  const rows = (meanings ?? []).map((meaning, d) => ({
    name: `${d} ${nameOf(lab, meaning)}`,
    cells: meaning.effects.map((effect) =>
      h("div", { style: tint(colours, effect) }, `${signed(100 * effect, 0)}%`),
    ),
  }));
  const table = numberTable(head, rows, { testid: "effects" });
  return [note(t("pose.effects.hint")), h("div", { class: "scrolls", tabindex: 0 }, table)];
}
