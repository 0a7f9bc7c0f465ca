// @ts-check
// What capsules cost, what is said for and against them, and what they might be used for.

import { fixed, whole } from "../../../maths/format.js";
import { cost } from "../../../maths/toys/cost.js";
import { knob } from "../../../state/knobs.js";
import { KnobSlider } from "../../../ui/controls.js";
import { h, halves, row, stack, useLab } from "../../../ui/h.js";
import { PageLink } from "../../../ui/page-link.js";
import { FileButton } from "../../../views/pad/files.js";
import { caption, path, Stage } from "../../../views/plane/stage.js";
import { beside, formula, verdict } from "./layout.js";

const [PAPER, LARGEST] = [
  [28, 10],
  [224, 1000],
]; // the side of an image, and the classes
const [CORNER, SIDE] = [-0.9, 1.8]; // of the largest square

/** The weights of W as an area, beside the paper's.
 * @param {{fromPaper?: boolean}} props  The sliders start at the paper's sizes, and not at their ends. */
export function VoteCost({ fromPaper }) {
  const lab = useLab();
  const { t, rich } = lab;
  const [name, start] = fromPaper ? ["uses", PAPER] : ["cost", LARGEST];
  const size = knob(lab, `${name}.size`, start[0], PAPER[0], LARGEST[0], 2);
  const classes = knob(lab, `${name}.classes`, start[1], PAPER[1], LARGEST[1], 10);
  const [counts, paper, most] = [[size.get(), classes.get()], PAPER, LARGEST].map(([side, n]) =>
    cost(side, n),
  );
  /** @param {string} kind @param {typeof counts} of */
  function square(kind, { weights }) {
    const side = SIDE * Math.sqrt(weights / most.weights);
    return h("rect", { class: kind, x: CORNER, y: CORNER, width: side, height: side });
  }
  const times = counts.weights / paper.weights;
  const written = Object.entries(counts).map(([key, n]) => [key, whole(n)]);
  return beside(
    h(
      Stage,
      { label: t("uses.area"), reach: 1 },
      [square("area", counts), square("papers", paper), path("wire", "M-0.62 -0.62L-0.87 -0.87")],
      caption(1, [-0.5, -0.55], t("uses.papers")),
      caption(1, [0, 0.75], lab.text.spans("uses.area"), "whole"),
    ),
    verdict(
      t("uses.times", { times: times < 100 ? fixed(times, 1) : whole(Math.round(times)) }),
      true,
    ),
    h(KnobSlider, { knob: size, label: t("uses.size"), format: (side) => `${side} × ${side}` }),
    h(KnobSlider, { knob: classes, label: t("uses.classes"), format: String }),
    formula(
      rich("uses.formula", Object.fromEntries(written)),
      fromPaper && rich("uses.each_iteration", { n: whole(counts.votes) }),
    ),
  );
}

export function ForAndAgainst() {
  const { t, rich, text } = useLab();
  const sides = ["for", "against"].map((side) => {
    const items = text
      .keysUnder(`uses.${side}`)
      .map((key) => h("p", {}, rich(`uses.${side}.${key}`)));
    return stack(h("h3", {}, t(`uses.${side}_title`)), items);
  });
  return [halves(sides), h("p", {}, h(PageLink, { to: "claims" }, t("uses.to_claims")))];
}

export function Uses() {
  const { t, text } = useLab();
  const columns = ["field", "parts", "whole"];
  const head = h(
    "tr",
    {},
    columns.map((column) => h("th", {}, t(`uses.columns.${column}`))),
  );
  const rows = text.keysUnder("uses.fields").map((field) =>
    h(
      "tr",
      {},
      columns.map((column, n) => h(n ? "td" : "th", {}, t(`uses.fields.${field}.${column}`))),
    ),
  );
  return [
    h("table", { class: "plain" }, h("tbody", {}, head, rows)),
    row(h("p", { class: "grow" }, t("uses.to_votes")), h(FileButton, { kind: "votes" })),
  ];
}
