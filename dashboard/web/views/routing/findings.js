// @ts-check
// What the checker says of someone else's numbers, from a file or from their live network.

import { defaultsOf } from "../../state/view.js";
import { button, segments } from "../../ui/controls.js";
import { h, note, useLab } from "../../ui/h.js";
import { routingName } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {import("../../maths/trace.js").Finding} Finding
 */

/** Anything that is changed takes a routing of ours, so all of it goes to bring their own back. */
const OWN_NUMBERS = defaultsOf("paper", "whatIf", "iterations");

/** @param {import("./subject.js").Props} props */
export function Findings({ trace }) {
  const lab = useLab();
  const faults = trace?.findings.map((each) => explained(lab, trace, each));
  const words = trace && standing(lab, trace);
  return h("div", { class: "stack", testid: "findings" }, faults, words && note(words));
}

/** A switch between those numbers and ours. @param {import("./subject.js").Props} props */
export function WhoseRouting({ trace }) {
  const lab = useLab();
  const { act, t } = lab;
  if (!trace?.paper && !trace?.isReplaced) return null;
  /** @type {[boolean, string][]} */
  const options = [
    [false, t("routing.file.own")],
    [true, trace.isReplaced ? routingName(lab, trace) : t("routing.file.papers")],
  ];
  const choose = (/** @type {boolean} */ paper) =>
    paper !== trace.isReplaced && act(paper ? { paper } : OWN_NUMBERS);
  return segments(t("routing.file.whose"), options, trace.isReplaced, choose, "paper");
}

/** In the user's language. `details` may name a wording of its own, and sentences to follow it.
 * @param {Lab} lab @param {Finding} finding */
export function findingWords({ rich, text }, { code, message, details }) {
  const key = [`findings.${details.words ?? code}`, `routing.file.${code}`].find(text.has);
  const also = details.also ? String(details.also).split(" ") : [];
  return key ? [rich(key, details), also.map((each) => [" ", rich(`findings.${each}`)])] : message;
}

/** @param {Lab} lab @param {Trace} trace @param {Finding} finding */
function explained(lab, { file }, finding) {
  const [{ act, t }, { code, details, iteration, line }] = [lab, finding];
  const example = details.inBatch ? 0 : Number(details.example ?? 0);
  const place = (file?.examples ?? 1) > 1 ? "example_fault" : "fault";
  const where = t(`routing.file.${details.inBatch ? "batch_fault" : place}`, {
    line,
    example,
    k: iteration + 1,
  });
  const show = () => act({ ...OWN_NUMBERS, example, iteration, line });
  return h(
    "p",
    { class: "finding", "data-code": code },
    code !== "other_rule" && [button(where, show, { class: "link" }), " "],
    findingWords(lab, finding),
  );
}

/** Whose numbers are on the page, and how far they have been checked.
 * @param {Lab} lab @param {Trace} trace */
function standing({ t, can, backend }, trace) {
  const { given, findings, isChecked, isReplaced, file } = trace;
  if (isReplaced) return t("routing.file.replaced");
  if (!given.length) return can.compute && t("routing.file.routed_here");
  const values = { given: given.join(", "), name: backend.name, n: file?.examples ?? 1 };
  if (findings.length) return !isChecked && t("routing.file.cause_unknown", values);
  if (!trace.isProcedure) return t("routing.file.other_rule", values);
  if (!isChecked) return t("routing.file.unchecked", values);
  return t(`routing.file.${values.n > 1 ? "all_sound" : "sound"}`, values);
}
