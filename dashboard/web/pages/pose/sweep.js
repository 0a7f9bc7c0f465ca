// @ts-check
// Every dimension moved in turn, beside what that does to the ink.

import { ask } from "../../shell/channel.js";
import { context } from "../../shell/context.js";
import { attr, fill, h, range } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { report } from "../../shell/notices.js";
import { update, view, watch } from "../../shell/store.js";
import { fixed, signed, t } from "../../shell/text.js";
import { tint } from "../../widgets/colours.js";
import { button, checkbox, dimWhen, slider } from "../../widgets/controls.js";
import { save } from "../../widgets/downloads.js";
import { paint, picture } from "../../widgets/image.js";

const STEPS = 11;
const PROPERTIES = ["thickness", "slant", "width", "height", "x", "y"];

/** @param {import("./page.js").Capsule} capsule @param {() => boolean} isOpen */
export function sweepView({ chosen, latest }, isOpen) {
  const { dimensions } = context.model;
  const request = () => {
    const { sweepRange, bySpread, holdLength } = view;
    return chosen() && { ...chosen(), sweepRange, bySpread, holdLength };
  };
  /** @type {number[][] | undefined} */
  let offsets;

  const rows = range(dimensions).map((d) => {
    const cells = range(STEPS).map((step) => {
      const canvas = picture("");
      const load = () =>
        offsets &&
        update({ offsets: Array(dimensions).fill(0).with(d, offsets[d][step]), named: [] });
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

  follow(
    "sweep",
    () => (isOpen() ? request() : null),
    (reply) => {
      offsets = reply?.offsets;
      rows.forEach(({ cells }, d) => {
        cells.forEach(({ canvas, control }, step) => {
          paint(canvas, reply?.images[d][step]);
          const title = t("pose.sweep.cell", { d, offset: signed(offsets?.[d][step] ?? 0, 3) });
          attr(control, { title, "aria-label": title });
        });
      });
    },
  );
  watch(
    () => latest.meanings,
    (meanings) => {
      const reach = Math.max(1e-6, ...meanings.flatMap(({ effects }) => effects.map(Math.abs)));
      rows.forEach(({ meaning, effects }, d) => {
        const found = meanings[d];
        fill(meaning, found && t(`pose.meanings.${found.label}`));
        effects.forEach((cell, n) => {
          fill(
            attr(cell, { style: found && tint(found.effects[n] / reach) }),
            found && signed(found.effects[n], 1),
          );
        });
      });
    },
  );

  const span = slider({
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
    t("pose.sweep.by_spread"),
    () => view.bySpread,
    (on) => update({ bySpread: on }),
    { testid: "by-spread" },
  );
  watch(
    () => !latest.real && latest.meanings.length > 0,
    (lacking) => attr(bySpread, { hidden: lacking }),
  );
  const savers = ["png", "gif"].map((file) => {
    const download = () => request() && ask("sweep", { ...request(), file }).then(save, report);
    return dimWhen(
      button(file.toUpperCase(), download, { testid: `sweep-${file}` }),
      () => !chosen(),
    );
  });

  const ends = h("div", { class: "ends" });
  watch(
    () => (view.bySpread && latest.real ? "3 σ" : fixed(view.sweepRange)),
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
