// @ts-check
// Every dimension moved in turn, beside what that does to the ink.

import { STEPS, sweepOffsets, sweepVectors } from "../../maths/moves.js";
import { PROPERTIES } from "../../maths/shape.js";
import { range } from "../../maths/numbers.js";
import { attr, fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, signed } from "../../maths/format.js";
import { decodeAs, nameOf } from "../../views/capsule.js";
import { tint } from "../../ui/colours.js";
import { button, checkbox, dimWhen, slider } from "../../ui/controls.js";
import { paint, picture } from "../../ui/picture.js";
import { saveAnimation, saveSheet } from "./sweep-files.js";

const SPREADS = 3; // a sweep scaled to real digits runs this many standard deviations each way

/** @type {import("./page.js").Tab} */
export function sweepView(lab, { chosen, meanings, real }, isOpen) {
  const { view, update, watch } = lab.store;
  const { t } = lab.text;
  const { dimensions } = lab.model;

  const rows = range(dimensions).map((d) => {
    const cells = range(STEPS).map((step) => {
      const canvas = picture("");
      function load() {
        const offset = sweep()?.offsets[d][step] ?? 0;
        update({ offsets: Array(dimensions).fill(0).with(d, offset), named: [] });
      }
      // The sliders reach every one of these by keyboard, so Tab need not visit them all.
      const control = button(canvas, load, {
        class: "thumb",
        tabindex: -1,
        testid: `sweep-${d}-${step}`,
      });
      return { canvas, control };
    });
    const meaning = h("span");
    const effects = PROPERTIES.map(() => h("td", { class: "effect" }));
    const strip = h(
      "td",
      { class: "strip" },
      h(
        "div",
        {},
        cells.map(({ control }) => control),
      ),
    );
    const element = h("tr", {}, h("th", {}, h("b", {}, d), " ", meaning), strip, effects);
    return { element, cells, meaning, effects };
  });

  const sweep = follow(
    lab,
    () => {
      const [capsule, spread] = [chosen(), view.bySpread ? real()?.spread : null];
      const ranges = range(dimensions).map((d) => (spread ? SPREADS * spread[d] : view.sweepRange));
      return isOpen() && capsule ? { ...capsule, ranges, holdLength: view.holdLength } : null;
    },
    async ({ vector, output, ranges, holdLength }) => {
      const offsets = ranges.map(sweepOffsets);
      const images = await decodeAs(lab, output, sweepVectors(vector, offsets, holdLength));
      return { offsets, images: offsets.map((_, d) => images.slice(d * STEPS, (d + 1) * STEPS)) };
    },
    (reply) => {
      rows.forEach(({ cells }, d) => {
        cells.forEach(({ canvas, control }, step) => {
          paint(canvas, reply?.images[d][step]);
          const title = t("pose.sweep.cell", {
            d,
            offset: signed(reply?.offsets[d][step] ?? 0, 3),
          });
          attr(control, { title, "aria-label": title });
        });
      });
    },
  );
  watch(meanings, (found) => {
    rows.forEach(({ meaning, effects }, d) => {
      fill(meaning, found && nameOf(lab, found[d]));
      effects.forEach((cell, n) => {
        const effect = found?.[d].effects[n] ?? 0;
        fill(
          attr(cell, { style: tint(lab.colours, effect) }),
          found && `${signed(100 * effect, 0)}%`,
        );
      });
    });
  });

  const span = slider(lab, {
    label: t("pose.sweep.range"),
    min: 0.05,
    max: 0.5,
    step: 0.05,
    get: () => view.sweepRange,
    set: (sweepRange) => update({ sweepRange, bySpread: false }),
    format: (value) => `±${fixed(value)}`,
    testid: "sweep-range",
  });
  const bySpread = checkbox(
    lab,
    t("pose.sweep.by_spread"),
    () => view.bySpread,
    (on) => update({ bySpread: on }),
    { testid: "by-spread" },
  );
  watch(
    () => real() === null,
    (lacking) => attr(bySpread, { hidden: lacking }),
  );
  const savers = Object.entries({ png: saveSheet, gif: saveAnimation }).map(([file, save]) => {
    function download() {
      const shown = sweep();
      if (shown) save(shown);
    }
    const control = button(file.toUpperCase(), download, { testid: `sweep-${file}` });
    return dimWhen(lab, control, () => !sweep());
  });

  const ends = h("div", { class: "ends" });
  watch(
    () => (view.bySpread && real() ? `${SPREADS} σ` : fixed(view.sweepRange)),
    (end) =>
      fill(
        ends,
        [`−${end}`, "0", `+${end}`].map((text) => h("span", {}, text)),
      ),
  );
  const head = h(
    "tr",
    {},
    h("th", {}, t("pose.sweep.dimension")),
    h("th", {}, ends),
    PROPERTIES.map((name) => h("th", { class: "effect" }, t(`pose.sweep.effects.${name}`))),
  );
  return h(
    "div",
    { class: "stack sweep" },
    h("div", { class: "row" }, span.element, bySpread, h("span", { class: "grow" }), savers),
    h(
      "div",
      { class: "scrolls", tabindex: 0 },
      h(
        "table",
        { class: "numbers", testid: "sweep" },
        head,
        rows.map(({ element }) => element),
      ),
    ),
    h("p", { class: "note" }, t("pose.sweep.hint")),
  );
}
