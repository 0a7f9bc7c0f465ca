// @ts-check
// Several routing rules on one digit, each in the network that was trained for it.

import { inked } from "../../state/digit.js";
import { folded } from "../../ui/controls.js";
import { h, note, sentence, useFollow, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { iterationSteps, Stepper, usePageSteps } from "../../ui/steps.js";
import { Key } from "../../views/guesses/board.js";
import { guessesOf } from "../../views/guesses/guesses.js";
import { Pad } from "../../views/pad/pad.js";
import { ThreeRules } from "../../views/plane/three-rules.js";
import { Column } from "./column.js";

/** The shipped networks of parts are `parts`, and a `parts-RULE` for each other rule. */
const FAMILY = "parts";

export const modelFor = () => FAMILY;
export const offers = () => false;

export default function Rules() {
  const lab = useLab();
  const { t, rich, backend } = lab;
  const names = lab.model.models.filter((name) => name.split("-")[0] === FAMILY).sort();
  const models = useFollow(
    () => names,
    () => Promise.all(names.map(backend.about)),
  );
  const all = useFollow(
    () => inked(lab),
    (source) => Promise.all(names.map((name) => guessesOf(lab, source, name))),
  );
  const trace = all?.[0].trace ?? null;
  const steps = usePageSteps(iterationSteps(lab, trace));
  const pad = h(Pad, { trace, kind: "upright" });
  const lead = sentence(t(inked(lab) ? "compare.lead" : "home.empty"));
  const columns = models?.map((model, n) => h(Column, { model, guesses: all?.[n] ?? null }));
  return h(
    "div",
    { class: "workbench rules-page" },
    h(Panel, { name: "digit", isStill: true }, pad, note(t("compare.reader"))),
    h(
      Panel,
      { name: "rules", needs: pad },
      h("div", { class: "headline" }, lead, h(Stepper, { steps })),
      h("div", { class: "rule-columns" }, columns),
      h(Key),
      folded(t("compare.how"), note(rich("compare.hint")), note(t("compare.unequal"))),
    ),
    h(
      Panel,
      { name: "plane", isStill: true },
      h("h2", {}, t("teaching.panels.plane")),
      h(ThreeRules),
    ),
  );
}
