// @ts-check

import { fileButton } from "../../../views/pad/files.js";
import { fill, h } from "../../../ui/h.js";
import { fixed, whole } from "../../../maths/format.js";
import { pageLink } from "../../../ui/page-link.js";
import { knob, knobSlider } from "../../../state/knobs.js";
import { card, formula, halves, lesson, row, stack, tableRow } from "../frame.js";
import { cost } from "../maths/cost.js";

/** @param {import("../../../state/lab.js").Lab} lab */
export default function uses(lab) {
  const { keysUnder, rich, t } = lab.text;
  const size = knob(lab, "uses.size", 28, 28, 224, 2);
  const classes = knob(lab, "uses.classes", 10, 10, 1000, 10);
  const sum = formula();
  const verdict = h("strong", { class: "answer", "data-yes": true, testid: "verdict" });
  lab.store.watch(
    () => cost(size.get(), classes.get()),
    (counts) => {
      const times = counts.weights / cost(28, 10).weights;
      const written = Object.entries(counts).map(([name, n]) => [name, whole(n)]);
      fill(sum, rich("uses.formula", Object.fromEntries(written)));
      fill(
        verdict,
        t("uses.times", { times: times < 100 ? fixed(times, 1) : whole(Math.round(times)) }),
      );
    },
  );
  const sliders = stack(
    knobSlider(lab, size, t("uses.size"), (side) => `${side} × ${side}`),
    knobSlider(lab, classes, t("uses.classes"), String),
  );

  const claims = ["for", "against"].map((side) => {
    const items = keysUnder(`uses.${side}`).map((key) => h("li", {}, rich(`uses.${side}.${key}`)));
    return stack(h("h2", {}, t(`uses.${side}_title`)), h("ul", {}, items));
  });
  const columns = ["field", "parts", "whole"];
  const heads = columns.map((column) => h("th", {}, t(`uses.columns.${column}`)));
  const fields = keysUnder("uses.fields").map((field) => {
    const [name, ...cells] = columns.map((column) => t(`uses.fields.${field}.${column}`));
    return tableRow(name, ...cells);
  });
  return lesson(
    lab,
    () => ({ right: "more" }),
    card(halves(sliders, verdict), sum),
    card(halves(claims), h("p", {}, pageLink(lab, "claims", {}, t("uses.to_claims")))),
    card(
      h("table", { class: "plain" }, h("tr", {}, heads), fields),
      row(h("p", { class: "grow" }, t("uses.to_votes")), fileButton(lab, "votes")),
    ),
  );
}
