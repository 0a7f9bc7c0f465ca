// @ts-check
// Claim 6: the cost of routing.

import { fixed, percent } from "../../shell/format.js";

/** @type {import("./page.js").Claim} */
export function speed(lab, { slowdown, shares, found, plan }) {
  const { rich } = lab.text;
  return {
    finding: [
      rich("claims.speed.finding", {
        r: found.iterations,
        times: fixed(slowdown, 1),
        compact: percent(shares.compact),
        full: percent(shares.full),
      }),
    ],
    method: [
      rich("claims.speed.method", {
        batch: plan.batch_size,
        rounds: plan.rounds,
        torch: found.torch_version,
        instructions: found.instructions,
      }),
    ],
  };
}
