// @ts-check
// Three routing rules on one digit, each in the network that was trained for it.

import { pad } from "../../views/pad/pad.js";
import { inked } from "../../state/digit.js";
import { h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { pageLink } from "../../ui/page-link.js";
import { iterationStepper } from "../../ui/steps.js";
import { guessesOf } from "../../views/guesses/guesses.js";
import { column } from "./column.js";

const MODELS = { dynamic: "parts", attention: "parts-attention", em: "parts-em" };

export const modelFor = () => MODELS.dynamic;
export const hasOwnNetworks = true;

/** @param {import("../../state/lab.js").Lab} lab */
export default function rules(lab) {
  const { t, rich } = lab.text;
  const all = follow(
    lab,
    () => inked(lab),
    (source) => Promise.all(Object.values(MODELS).map((model) => guessesOf(lab, source, model))),
  );
  const first = () => all()?.[0].trace ?? null;
  const drawing = pad(lab, first, { small: true, upright: true });
  const { iteration, controls } = iterationStepper(lab, first);
  const point = (/** @type {number | null} */ i) => drawing.mark(lab.model.windows, i);
  return h(
    "div",
    { class: "workbench rules" },
    h(
      "section",
      { class: "card digit", "data-panel": "digit" },
      drawing.element,
      h("p", { class: "note" }, rich("compare.hint")),
      h("p", { class: "note" }, t("compare.unequal")),
      pageLink(lab, "face", {}, t("compare.to_plane")),
    ),
    h(
      "section",
      { class: "card side-by-side", "data-panel": "rules" },
      h("div", { class: "row stepper" }, h("span", { class: "grow" }, t("compare.lead")), controls),
      h(
        "div",
        { class: "columns" },
        Object.entries(MODELS).map(([rule, model], n) =>
          column(lab, { rule, model, latest: () => all()?.[n] ?? null, iteration, point }),
        ),
      ),
    ),
  );
}
