// @ts-check
// The network's input beside its answer.

import { fixed } from "../maths/format.js";
import { range } from "../maths/numbers.js";
import { highestFirst, norm } from "../maths/vectors.js";
import { inked } from "../state/digit.js";
import { classes, h, useFollow, useLab } from "../ui/h.js";
import { hasInput, Input } from "./input.js";

/** @typedef {import("../maths/trace.js").Trace} Trace */

/** The digit's trace, with only the voters that matter. */
export function useDigitTrace() {
  const lab = useLab();
  function request() {
    const source = inked(lab);
    return source && { source, excerpt: true };
  }
  return useFollow(request, lab.backend.trace);
}

/** What the network reads in its output capsules: "7", or "7 and 2" for overlapping digits.
 * @param {import("../state/lab.js").Lab} lab @param {import("../maths/vectors.js").Vector[]} v */
export const answerIn = ({ model, t }, v) =>
  highestFirst(range(v.length), (j) => norm(v[j]))
    .slice(0, model.digits)
    .map((j) => model.names[j])
    .join(t("draw.and"));

/** @param {{trace: Trace | null, children?: import("../ui/h.js").Children}} props */
export function Reading({ trace, children }) {
  const { view, can, model, pointed, t, rich } = useLab();
  // A hidden layer reads nothing, so it only has its longest capsule named.
  const answers = trace?.hidden ? [trace.winner] : (trace?.answers() ?? []);
  const names = (/** @type {number[]} */ outputs) => outputs.map((j) => trace?.names[j]);
  const [answer, isMisled] = [names(answers).join(" "), Boolean(trace?.changes.misled.length)];
  const length = answers.map((j) => fixed(trace?.lengths[trace.last][j] ?? 0)).join(", ");
  const { width, height } = trace?.image ?? { width: model.size, height: model.size };
  const truth = trace && view.truth.length > 0 && view.truth;
  const remark = truth
    ? t("draw.truth", { n: truth.length, name: names(truth).join(t("draw.and")) })
    : trace?.doubt && t(`draw.doubts.${trace.doubt}`);

  const seen = isMisled ? "before_swap" : trace && !trace.image ? "its_input" : "seen";
  const reads = isMisled ? "after_swap" : trace?.doubt ? "not_sure" : "reads";
  const input = h(
    "div",
    {},
    h("h3", {}, t(`draw.${seen}`, { width, height })),
    h(Input, { trace, voter: pointed.value }),
  );
  const size = classes("prediction", answer.length > 3 && "long", answers.length > 1 && "two");
  const detail = trace ? rich("draw.length", { length }) : t("draw.nothing");
  const verdict = h(
    "div",
    { class: classes("verdict", trace?.doubt && "doubted") },
    h("h3", {}, t(`draw.${trace?.hidden ? "longest" : reads}`)),
    h("strong", { class: size, testid: "prediction" }, answer),
    h("span", { class: "note", testid: "prediction-detail" }, detail),
    h("span", { class: "note remark", testid: "prediction-remark" }, remark),
    children,
  );
  return h("div", { class: "seen" }, (can.draw || hasInput(trace)) && input, verdict);
}
