// @ts-check
// Claim 3: learning from few images.

import { percent, whole } from "../../shell/format.js";
import { fairness, KINDS, leadSentences, leadTable, listOf } from "./evidence.js";

/** @type {import("./page.js").Claim} */
export function dataSize(lab, { rows, steps, testImages }, all) {
  const { t, rich } = lab.text;
  const [ours, , theirs] = rows[0].means.map((/** @type {number} */ mean) => percent(mean, 1));
  return {
    finding: [
      rich("claims.data-size.fewest", { n: whole(rows[0].test), ours, theirs }),
      ...leadSentences(lab, "claims.data-size.leads", rows, whole),
    ],
    table: leadTable(lab, t("claims.data-size.corner"), KINDS, rows, whole, (value) =>
      percent(value, 2),
    ),
    method: [
      fairness(lab, all),
      rich("claims.data-size.method", {
        steps: listOf(lab, steps.map(whole)),
        n: whole(testImages),
      }),
    ],
  };
}
