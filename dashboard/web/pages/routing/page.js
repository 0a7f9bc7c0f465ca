// @ts-check
// The routing microscope.

import { h, row, stack, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { usePageSteps } from "../../ui/steps.js";
import { Pad } from "../../views/pad/pad.js";
import { Debugger } from "../../views/routing/debugger.js";
import { Findings, WhoseRouting } from "../../views/routing/findings.js";
import { Heatmaps } from "../../views/routing/heatmaps.js";
import { OpenedFile } from "../../views/routing/opened-file.js";
import { WhatIfBanner } from "../../views/routing/silencing.js";
import { lineSteps, useWholeTrace } from "../../views/routing/subject.js";
import { RoutingTabs } from "../../views/routing/tabs.js";

/** @typedef {import("../../views/routing/subject.js").Props} Props */

/** @param {{more?: (props: Props) => import("../../ui/h.js").Children}} props  What a host adds
 *   beneath the digit. */
export default function Routing({ more }) {
  const lab = useLab();
  const trace = useWholeTrace();
  usePageSteps(lineSteps(lab, trace));
  const subject = [
    h(lab.can.draw ? Drawing : OpenedFile, { trace }),
    h(WhatIfBanner, { trace }),
    more && h(more, { trace }),
  ];
  const needs = lab.can.draw && [h(Pad, { trace, kind: "upright" }), h(WhatIfBanner, { trace })];
  return h(
    "div",
    { class: "workbench routing" },
    h(Panel, { name: "digit", class: "subject", isStill: true }, subject),
    h(Panel, { name: "debugger", class: "debugger" }, h(Debugger, { trace })),
    h(Panel, { name: "maps", class: "maps", needs }, h(Heatmaps, { trace })),
    h(Panel, { name: "views", needs }, h(RoutingTabs, { trace })),
  );
}

/** A network that is not one of ours has its findings beside the canvas. @param {Props} props */
function Drawing({ trace }) {
  return [
    h(Pad, { trace, kind: "small", opensVotes: true }),
    !useLab().can.decode && stack(h(Findings, { trace }), row(h(WhoseRouting, { trace }))),
  ];
}
