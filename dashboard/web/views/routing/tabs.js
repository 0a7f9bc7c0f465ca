// @ts-check
// The closer looks at a routing, one at a time.

import { Tabs } from "../../ui/controls.js";
import { h, useLab } from "../../ui/h.js";
import { Convergence } from "./convergence.js";
import { Export } from "./export.js";
import { Pair, useWeights } from "./pair.js";
import { Support } from "./support.js";
import { Votes } from "./votes.js";
import { WhatIf } from "./what-if.js";

/** @type {Record<string, (props: Parameters<typeof Pair>[0]) => import("../../ui/h.js").Children>} */
const TABS = {
  votes: Votes,
  pair: Pair,
  support: Support,
  convergence: Convergence,
  whatIf: WhatIf,
  export: Export,
};

/** @param {import("./subject.js").Props} props */
export function RoutingTabs({ trace }) {
  const { view, act, can, t } = useLab();
  const names = Object.keys(TABS).filter((name) => name !== "whatIf" || can.compute);
  const titles = Object.fromEntries(names.map((name) => [name, t(`routing.tabs.${name}`)]));
  const chosen = names.includes(view.routingTab) ? view.routingTab : "votes";
  const choose = (/** @type {string} */ routingTab) => act({ routingTab });
  const weights = useWeights(trace, chosen === "pair");
  return h(Tabs, { titles, chosen, choose }, h(TABS[chosen], { trace, weights }));
}
