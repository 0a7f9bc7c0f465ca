// @ts-check
// Claim 5: two of the same digit.

import { fixed, percent, whole } from "../../maths/format.js";
import { h, useLab } from "../../ui/h.js";
import { Twins } from "../../views/claims/twins.js";
import { charts, HowWeKnow, verdict } from "./evidence.js";

/** @param {import("./evidence.js").Claim} claim */
export function Crowding(claim) {
  const lab = useLab();
  const { t } = lab;
  const { found, twins } = claim.evidence;
  const [near, far] = [1, -1].map((n) => twins.distances.at(n));
  const [close, clear] = [1, -1].map((n) => percent(twins.same_class.at(n)));
  const method = [
    t("claims.crowding.method", {
      tested: whole(found.test_pairs),
      same: fixed(found.same_class_error, 1),
      different: fixed(found.different_class_error, 1),
      named: percent(found.named),
      imagined: percent(found.imagined),
    }),
    t("claims.crowding.method_of_poses", { tested: whole(twins.test_pairs) }),
  ];
  return [
    verdict(lab, claim, t("claims.crowding.of_poses", { near, far, close, clear })),
    h(Twins, {}),
    charts(claim),
    h(HowWeKnow, { ...claim, method }),
  ];
}
