// @ts-check
// What the checker says of someone else's numbers, from a file or from their live network.

import { attr, fill, h } from "../../ui/h.js";
import { button, segments } from "../../ui/controls.js";

/**
 * The verdict, and a switch between those numbers and the paper's.
 * @param {import("../../state/lab.js").Lab} lab @param {import("./subject.js").Subject} subject
 */
export function findings(lab, subject) {
  const { view, update, watch } = lab.store;
  const { t, has, rich } = lab.text;
  const verdict = h("div", { class: "stack", testid: "findings" });
  const whose = segments(
    lab,
    t("routing.file.whose"),
    [
      [false, t("routing.file.own")],
      [true, t("routing.file.papers")],
    ],
    () => view.paper,
    (paper) => update({ paper }),
    "paper",
  );

  /** @param {import("../../maths/trace.js").Finding} finding */
  function explained({ code, message, details, iteration, line }) {
    const where = t(`routing.file.${details.inBatch ? "batch_fault" : "fault"}`, {
      line,
      k: iteration + 1,
    });
    const show = button(where, () => update({ iteration, line, paper: false }), { class: "link" });
    const words = has(`findings.${code}`) ? rich(`findings.${code}`, details) : message;
    return h("p", { class: "finding", "data-code": code }, show, " ", words);
  }

  /** Where nothing is wrong. @param {import("../../maths/trace.js").Trace} trace */
  function origin({ given, rule, isChecked }) {
    if (!given.length) return !lab.backend.transport.isRecording && t("routing.file.routed_here");
    const checked = rule.name === "dynamic" ? "sound" : "other_rule";
    const values = { given: given.join(", "), name: view.file?.name ?? "" };
    return t(`routing.file.${isChecked ? checked : "unchecked"}`, values);
  }

  watch(subject.answer, (trace) => {
    attr(whose, { hidden: !trace?.paper });
    const faults = trace?.findings.map(explained) ?? [];
    fill(verdict, faults.length ? faults : trace && h("p", { class: "note" }, origin(trace)));
  });
  return [verdict, whose];
}
