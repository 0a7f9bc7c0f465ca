// @ts-check
// Seven claims about capsules, each with a verdict, something to try, and the evidence.

import { knob } from "../../state/knobs.js";
import { button } from "../../ui/controls.js";
import { h, note, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { useEvidence } from "../../views/claims/networks.js";
import { Pad } from "../../views/pad/pad.js";
import { useDigitTrace } from "../../views/reading.js";
import { Crowding } from "./crowding.js";
import { DataSize } from "./data-size.js";
import { badge } from "./evidence.js";
import { Overlap } from "./overlap.js";
import { Routing } from "./routing.js";
import { Scrambling } from "./scrambling.js";
import { Speed } from "./speed.js";
import { Transformations } from "./transformations.js";

const CLAIMS = Object.entries({
  transformations: Transformations,
  scrambling: Scrambling,
  "data-size": DataSize,
  overlap: Overlap,
  crowding: Crowding,
  speed: Speed,
  routing: Routing,
});

/** Each claim names its own networks. The page's model only supplies the sample digits. */
export const modelFor = () => "mnist";
export const offers = () => false;

export default function Claims() {
  const lab = useLab();
  const all = useEvidence();
  const open = knob(lab, "claims.open", 1, 1, CLAIMS.length);
  const [name, Claim] = CLAIMS[open.get() - 1];
  const pad = h(Pad, { kind: "upright" });

  const choices = CLAIMS.map(([each], n) => {
    const claim = all?.claims[each];
    const label = [
      h("span", { class: "grow" }, `${n + 1}. ${lab.t(`claims.${each}.title`)}`),
      claim && badge(lab, claim.verdicts.capsnet[claim.question]),
    ];
    const look = { testid: `choose-${each}`, "aria-current": each === name };
    return button(label, () => open.set(n + 1), look);
  });
  const list = { class: "card claim-list", "aria-label": lab.t("claims.list") };
  return h(
    "div",
    { class: "workbench claims" },
    h("nav", list, note(lab.t("claims.judged")), choices),
    h(Panel, { name: "digit" }, lab.alone.value ? h(PadWithReading) : pad),
    h(
      Panel,
      { name: "claim", testid: `claim-${name}`, needs: pad },
      h("h2", {}, lab.t(`claims.${name}.claim`)),
      all && h(Claim, { name, evidence: all.claims[name], all }),
    ),
  );
}

/** Shown alone, the canvas has no claim beside it to answer, so it brings a reading of its own. */
function PadWithReading() {
  return h(Pad, { trace: useDigitTrace(), kind: "upright" });
}
