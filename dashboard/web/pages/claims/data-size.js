// @ts-check
// Claim 3: learning from few images.

import { percent, rich, t, whole } from "../../shell/text.js";
import { fairness, KINDS, leadSentences, leadTable, listOf } from "./evidence.js";

/** @type {import("./page.js").Claim} */
export function dataSize({ rows, steps, testImages }, all) {
  const [ours, , theirs] = rows[0].means.map((/** @type {number} */ mean) => percent(mean, 1));
  return {
    finding: [
      rich("claims.data-size.fewest", { n: whole(rows[0].test), ours, theirs }),
      ...leadSentences("claims.data-size.leads", rows, whole),
    ],
    table: leadTable(t("claims.data-size.corner"), KINDS, rows, whole, (value) =>
      percent(value, 2),
    ),
    method: [
      fairness(all),
      rich("claims.data-size.method", { steps: listOf(steps.map(whole)), n: whole(testImages) }),
    ],
  };
}
