// @ts-check
// Loss, accuracy and the largest coupling, as they come, over those of the last run.

import { fill, h } from "../../ui/h.js";
import { fixed, percent } from "../../maths/format.js";
import { cursor, line } from "../../ui/marks.js";
import { plot } from "../../ui/plot.js";
import { differences } from "./choices.js";

const MEASURES = /** @type {const} */ ([
  ["loss", (/** @type {number} */ value) => fixed(value, 3)],
  ["accuracy", (/** @type {number} */ value) => percent(value, 1)],
  ["coupling", fixed],
]);

/** @param {import("../../state/lab.js").Lab} lab @param {import("./run.js").Training} training */
export function curves(lab, training) {
  const { view, watch } = lab.store;
  const { colours } = lab;
  const { t } = lab.text;
  const plots = MEASURES.map(([name]) => plot(lab, `train-${name}`));
  const key = h("p", { class: "note curve-key", testid: "last-run" });

  watch(
    () => ({ ...view.curves, now: training.frame(), steps: training.steps() }),
    ({ of, seen, before, now, steps }) => {
      if (!now || !steps) return;
      const unlike = before && differences(lab, JSON.parse(before.of), JSON.parse(of));
      const last = unlike && t("train.last_run", { how: unlike.join(", ") || t("train.the_same") });
      const words = t("train.this_run", { n: training.run()?.heldOut.toLocaleString("en") ?? "" });
      fill(key, h("span", {}, words), last && h("span", { class: "last" }, last));
      const runs = [before?.seen ?? [], seen];
      MEASURES.forEach(([name, format], n) => {
        const top = Math.max(name === "accuracy" ? 1 : 0.8, ...runs.flat().map((at) => at[name]));
        plots[n].show({
          name: `train_${name}`,
          values: { value: format(now[name]) },
          caption: [words, last].filter(Boolean).join(" · "),
          x: { range: [0, steps[steps.length - 1]], title: "step" },
          y: { range: [0, Math.ceil(5 * top) / 5] },
          draw: (frame) => [
            cursor(lab, frame, now.step),
            ...runs.map((frames, isThis) => {
              const [xs, ys] = [frames.map(({ step }) => step), frames.map((at) => at[name])];
              const hover = (/** @type {number} */ k) =>
                t("figures.hover.at_step", { step: xs[k], value: format(ys[k]) });
              const series = { xs, ys, hover, colour: isThis ? colours.accent : colours.muted };
              return line(lab, frame, series, { dots: Boolean(isThis), opacity: isThis ? 1 : 0.6 });
            }),
          ],
        });
      });
    },
  );
  return [
    h(
      "div",
      { class: "three-curves" },
      plots.map(({ element }) => element),
    ),
    key,
  ];
}
