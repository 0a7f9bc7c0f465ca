// @ts-check
// Stands where the pad does, for someone else's routing: how it was read, and what is wrong with it.

import { acceptDroppedFiles, fileButton } from "../pad/files.js";
import { reading } from "../pad/reading.js";
import { range } from "../../maths/numbers.js";
import { attr, fill, h } from "../../ui/h.js";
import { defaultsOf } from "../../state/view.js";
import { button, select } from "../../ui/controls.js";
import { findings } from "./findings.js";

/** @param {import("../../state/lab.js").Lab} lab @param {import("./subject.js").Subject} subject */
export function openedFile(lab, subject) {
  const { view, update, watch, giveBack } = lab.store;
  const { t } = lab.text;
  const { isRecording } = lab.backend.transport;
  if (!isRecording) acceptDroppedFiles(lab);

  const shape = h("span", { testid: "votes-shape" });
  const swapped = () => ({ ...defaultsOf("voter", "output", "whatIf"), swapAxes: !view.swapAxes });
  const swap = button(t("routing.file.swap"), () => update(swapped()), {
    class: "link",
    testid: "swap-axes",
  });
  const examples = select(t("routing.file.example"), (n) => update({ example: Number(n) }), {
    testid: "example",
  });
  const choice = h("label", { class: "row" }, t("routing.file.example"), examples.element);
  const [verdict, whose] = findings(lab, subject);

  watch(subject.answer, (trace) => {
    attr(swap, { hidden: !trace?.file?.canSwap });
    attr(choice, { hidden: (trace?.file?.examples ?? 1) < 2 });
    if (!trace) return;
    const { inputs, names, v, file } = trace;
    const sizes = t("routing.file.shape", {
      inputs,
      outputs: names.length,
      dimensions: v[0][0].length,
    });
    const order =
      file?.canSwap &&
      t(`routing.file.${file.swapped ? "outputs" : "inputs"}_first`, {
        shape: file.shape.join(" × "),
      });
    fill(shape, sizes, " ", order, " ");
    examples.show(
      range(file?.examples ?? 1).map((n) => [n, n]),
      view.example,
    );
  });

  const close = button(t("routing.file.close"), giveBack, { testid: "close-votes" });
  return [
    h(
      "div",
      { class: "stack opened" },
      h("h2", { class: "file-name", testid: "votes-name" }, view.file?.name),
      reading(lab, subject.trace).element,
      !isRecording && h("div", { class: "row" }, fileButton(lab, "votes"), close),
    ),
    h(
      "div",
      { class: "stack" },
      h("p", { class: "note" }, shape, swap),
      verdict,
      h("div", { class: "row" }, whose, choice),
    ),
  ];
}
