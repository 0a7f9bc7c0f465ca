// @ts-check
// What the numbers inside a capsule mean.

import { Tabs } from "../../ui/controls.js";
import { h, useFollow, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { Decoded, useCapsule } from "../../views/capsule.js";
import { Pad } from "../../views/pad/pad.js";
import { useDigitTrace } from "../../views/reading.js";
import { Controls } from "./controls.js";
import { Equivariance } from "./equivariance.js";
import { Morph } from "./morph.js";
import { Sweep } from "./sweep.js";

/**
 * @typedef {import("../../views/capsule.js").Capsule} Capsule
 * @typedef {import("../../backends/calls.js").RealPoses | null | undefined} Real
 *   Null where the model has no real examples of the class, and undefined until that is known.
 * @typedef {Pick<Capsule, "chosen" | "meanings"> & {real: Real}} TabProps
 */

/** @type {Record<string, (props: TabProps) => import("../../ui/h.js").Children>} */
const TABS = { sweep: Sweep, morph: Morph, equivariance: Equivariance };

export default function Pose() {
  const { view, act, backend, t } = useLab();
  const trace = useDigitTrace();
  const capsule = useCapsule(trace);
  const { chosen, meanings } = capsule;
  const classes = useFollow(() => /** @type {const} */ ({ of: "poses" }), backend.results);
  const real = classes?.poses[chosen?.output ?? -1];

  const titles = Object.fromEntries(Object.keys(TABS).map((tab) => [tab, t(`pose.tabs.${tab}`)]));
  const choose = (/** @type {string} */ poseTab) => act({ poseTab });
  const tab = h(TABS[view.poseTab], { chosen, meanings, real });
  const pad = h(Pad, { trace, kind: "upright" });
  return h(
    "div",
    { class: "workbench pose" },
    h(Panel, { name: "digit" }, h(Pad, { trace, kind: "small" })),
    h(Panel, { name: "controls", needs: pad }, h(Controls, { capsule, real })),
    h(
      Panel,
      { name: "views", needs: [pad, view.poseTab === "sweep" && h(Decoded, { capsule })] },
      h(Tabs, { titles, chosen: view.poseTab, choose }, tab),
    ),
  );
}
