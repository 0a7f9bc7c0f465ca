// @ts-check
// Draw, route, pose.

import { grow, h, note, row, useLab } from "../../ui/h.js";
import { PageLink } from "../../ui/page-link.js";
import { Panel } from "../../ui/panel.js";
import { iterationSteps, Stepper, usePageSteps } from "../../ui/steps.js";
import { Posing } from "../../views/capsule.js";
import { CouplingDiagram } from "../../views/couplings/diagram.js";
import { ProgressSentence } from "../../views/couplings/sentence.js";
import { Pad } from "../../views/pad/pad.js";
import { useDigitTrace } from "../../views/reading.js";
import { Footnote } from "./footnote.js";

export default function Home() {
  const lab = useLab();
  const { t, rich } = lab;
  const trace = useDigitTrace();
  const steps = usePageSteps(iterationSteps(lab, trace));
  const smallPad = h(Pad, { trace, kind: "upright" });

  /** @param {number} number @param {string} name @param {...import("../../ui/h.js").Children} beside */
  const heading = (number, name, ...beside) =>
    row(h("h2", {}, h("b", {}, number), t(`teaching.panels.${name}`)), grow(), ...beside);
  /** @param {string} to */
  const onward = (to) =>
    h(PageLink, { to, class: "unsaved", testid: `to-${to}` }, t(`home.to_${to}`));

  const welcome = h("div", { class: "welcome" }, h("p", {}, rich("home.welcome")), onward("story"));
  return h(
    "div",
    { class: "workbench home" },
    !lab.alone.value && welcome,
    h(Panel, { name: "draw", isStill: true }, heading(1, "draw"), h(Pad, { trace })),
    h(
      Panel,
      { name: "route", needs: smallPad },
      heading(2, "route", h(Stepper, { steps })),
      h(ProgressSentence, { trace }),
      h(CouplingDiagram, { trace }),
      !lab.alone.value && h(Footnote, { trace }),
    ),
    h(
      Panel,
      { name: "pose", isStill: true, needs: smallPad },
      heading(3, "pose", onward("pose")),
      note(rich("home.pose_hint", { dimensions: lab.model.dimensions })),
      h(Posing, { trace }),
    ),
  );
}
