// @ts-check
// Stands where the pad does, for a file or a recording: how it was read, and what is wrong with it.

import { range } from "../../maths/numbers.js";
import { defaultsOf } from "../../state/view.js";
import { button, labelled, select } from "../../ui/controls.js";
import { h, note, row, stack, useLab, useLast } from "../../ui/h.js";
import { FileButton, useDroppedFiles } from "../pad/files.js";
import { UndoRedo } from "../pad/pad.js";
import { Reading } from "../reading.js";
import { Findings, WhoseRouting } from "./findings.js";

/** @param {import("./subject.js").Props} props */
export function OpenedFile({ trace }) {
  const { view, act, can, backend, store, t } = useLab();
  useDroppedFiles();
  const last = useLast(trace) ?? null; // one example may be refused, and the others must stay in reach
  const examples = range(last?.file?.examples ?? 1);
  const choose = (/** @type {number} */ example) => act({ example });
  const name = t("routing.file.example");
  const picker = select(name, [...examples.entries()], view.example, choose, { testid: "example" });
  const close = button(t("routing.file.close"), store.giveBack, { testid: "close-votes" });
  const title = [backend.name, !backend.name.includes(last?.layer ?? "") && ` · ${last?.layer}`];
  return [
    h(
      "div",
      { class: "stack opened" },
      h("h2", { class: "file-name", testid: "votes-name" }, title),
      h(Reading, { trace }),
      can.compute && row(h(UndoRedo), h(FileButton, { kind: "votes" }), close),
    ),
    stack(
      last && h(Shape, { trace: last }),
      h(Findings, { trace: last }),
      row(h(WhoseRouting, { trace }), examples.length > 1 && labelled(name, picker)),
    ),
  ];
}

/** @param {{trace: import("../../maths/trace.js").Trace}} props */
function Shape({ trace: { inputs, names, v, file } }) {
  const { view, act, t } = useLab();
  const sizes = t("routing.file.shape", {
    inputs,
    outputs: names.length,
    dimensions: v[0][0].length,
  });
  const order = `routing.file.${file?.swapped ? "outputs" : "inputs"}_first`;
  const swap = () => act({ ...defaultsOf("voter", "output", "whatIf"), swapAxes: !view.swapAxes });
  return note(
    h("span", { testid: "votes-shape" }, sizes, " "),
    file?.canSwap && [
      `${t(order, { shape: file.shape.join(" × ") })} `,
      button(t("routing.file.swap"), swap, { class: "link", testid: "swap-axes" }),
    ],
  );
}
