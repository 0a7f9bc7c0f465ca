// @ts-check
// Claim 6: the cost of routing.

import { fixed, percent } from "../../maths/format.js";
import { h, useLab } from "../../ui/h.js";
import { Cost } from "../../views/claims/cost.js";
import { charts, HowWeKnow, verdict } from "./evidence.js";

/** @param {import("./evidence.js").Claim} claim */
export function Speed(claim) {
  const lab = useLab();
  const { slowdown, shares, found, plan } = claim.evidence;
  const finding = lab.t("claims.speed.finding", {
    r: found.iterations,
    times: fixed(slowdown, 1),
    compact: percent(shares.compact),
    full: percent(shares.full),
  });
  const method = lab.t("claims.speed.method", {
    batch: plan.batch_size,
    rounds: plan.rounds,
    torch: found.torch_version,
    instructions: found.instructions,
  });
  return [
    verdict(lab, claim, finding),
    h(Cost),
    charts(claim),
    h(HowWeKnow, { ...claim, method: [method] }),
  ];
}
