// @ts-check
// The routing microscope.

import { Tabs } from "../../ui/controls.js";
import { h, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { usePageSteps } from "../../ui/steps.js";
import { FileButton } from "../../views/pad/files.js";
import { Pad } from "../../views/pad/pad.js";
import { Debugger } from "../../views/routing/debugger.js";
import { Heatmaps } from "../../views/routing/heatmaps.js";
import { lineSteps, useWholeTrace } from "../../views/routing/subject.js";
import { Votes } from "../../views/routing/votes.js";

/** @typedef {import("../../views/routing/debugger.js").Props} Props */

/** @type {Record<string, (props: Props) => import("../../ui/h.js").Children>} */
const TABS = { votes: Votes };

/** @param {{more?: (props: Props) => import("../../ui/h.js").Children}} props  What a host adds
 *   beneath the digit. */
export default function Routing({ more }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const answer = useWholeTrace();
  const trace = (view.paper && answer?.paper) || answer;
  usePageSteps(lineSteps(lab, trace));
  const pad = h(Pad, { trace, kind: "small" }, h(FileButton, { kind: "votes" }));
  const titles = Object.fromEntries(
    Object.keys(TABS).map((tab) => [tab, t(`routing.tabs.${tab}`)]),
  );
  const chosen = view.routingTab in titles ? view.routingTab : "votes";
  const choose = (/** @type {string} */ routingTab) => act({ routingTab });
  return h(
    "div",
    { class: "workbench routing" },
    h(Panel, { name: "digit", class: "subject", isStill: true }, pad, more && h(more, { trace })),
    h(Panel, { name: "debugger", class: "debugger" }, h(Debugger, { trace })),
    h(Panel, { name: "maps", class: "maps" }, h(Heatmaps, { trace })),
    h(
      Panel,
      { name: "views", class: "tabbed" },
      h(Tabs, { titles, chosen, choose }, h(TABS[chosen], { trace })),
    ),
  );
}
