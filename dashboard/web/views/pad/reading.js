// @ts-check
// What the network makes of the shared digit.

import { fill, h, patch } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed } from "../../maths/format.js";
import { windowed } from "../../ui/picture.js";
import { inked, source } from "../../state/digit.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 */

/** The digit's trace, with only the voters that matter. @param {Lab} lab */
export const followDigit = (lab) =>
  follow(lab, () => inked(lab) && { source: source(lab), excerpt: true }, lab.backend.trace);

/**
 * The network's input beside its answer.
 * @param {Lab} lab @param {() => Trace | null} latest @param {import("../../ui/h.js").Child} [more]
 */
export function reading(lab, latest, more) {
  const { view, watch } = lab.store;
  const { t, rich } = lab.text;
  const caption = h("h3");
  const seen = windowed(t("draw.input"));
  const input = h("div", {}, caption, seen.element);
  const verb = h("h3");
  const prediction = h("strong", { class: "prediction", testid: "prediction" });
  const detail = h("span", { class: "note", testid: "prediction-detail" });
  const remark = h("span", { class: "note remark", testid: "prediction-remark" });
  const verdict = h("div", { class: "verdict" }, verb, prediction, detail, remark, more);

  watch(
    () => ({ trace: latest(), truth: view.truth }),
    ({ trace, truth }) => {
      const answers = trace?.ranked().slice(0, trace.decoded.length || 1) ?? [];
      const named = (/** @type {number[]} */ classes) =>
        classes.map((j) => trace?.names[j]).join(" ");
      const length = answers.map((j) => fixed(trace?.lengths[trace.last][j] ?? 0)).join(", ");
      input.hidden = Boolean(view.file && !trace?.image);
      const size = Math.sqrt(trace?.image?.length ?? 0) || lab.model.size;
      fill(caption, t(trace?.changes.misled.length ? "draw.before_swap" : "draw.seen", { size }));
      seen.show(trace?.image);
      fill(verb, t(trace?.doubt ? "draw.not_sure" : "draw.reads"));
      fill(prediction, named(answers));
      prediction.classList.toggle("long", named(answers).length > 3);
      prediction.classList.toggle("two", answers.length > 1);
      verdict.classList.toggle("doubted", Boolean(trace?.doubt));
      patch(detail, trace ? rich("draw.length", { length }) : t("draw.nothing"));
      const label = trace && truth.length > 0 && t("draw.truth", { name: named(truth) });
      fill(remark, label || (trace?.doubt && t(`draw.doubts.${trace.doubt}`)));
    },
  );
  return { element: h("div", { class: "seen" }, input, verdict), mark: seen.mark };
}
