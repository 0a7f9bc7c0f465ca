// @ts-check
// Claim 3: learning from few images.

import { percent, whole } from "../../maths/format.js";
import { inked } from "../../state/digit.js";
import { h, note, stack, useLab } from "../../ui/h.js";
import { SideBySide, useAnswers } from "../../views/claims/networks.js";
import { charts, fairness, HowWeKnow, leads, listOf, verdict } from "./evidence.js";

const RIVALS = ["capsnet", "cnn"];

/** @param {import("./evidence.js").Claim} claim */
export function DataSize(claim) {
  const lab = useLab();
  const { t } = lab;
  const [{ rows, testImages }, plan] = [claim.evidence, claim.all.plan.any_angle];
  const [fewest, few, most] = [rows[0], rows[1], rows.at(-1)]; // as suite.py keeps them
  const means = Object.entries(fewest.means).map(([kind, mean]) => [kind, percent(mean, 1)]);
  const method = [
    ...fairness(lab, claim),
    t("claims.data-size.method", { tested: whole(testImages) }),
    t("claims.data-size.of_poses", {
      lengths: listOf(lab, plan.pose_steps.map(whole)),
    }),
  ];
  return [
    verdict(
      lab,
      claim,
      t("claims.data-size.fewest", { images: whole(fewest.test), ...Object.fromEntries(means) }),
      leads(lab, claim, whole, "poses"),
    ),
    h(
      "div",
      { class: "sizes" },
      [fewest, few].map(({ test }) => h(TaughtBy, { size: test, suffix: `-${test}` })),
      h(TaughtBy, { size: most.test, suffix: "" }),
    ),
    note(t("claims.data-size.hint")),
    charts(claim),
    h(HowWeKnow, { ...claim, method, testName: whole }),
  ];
}

/** The two networks that saw this many images. @param {{size: number, suffix: string}} props */
function TaughtBy({ size, suffix }) {
  const lab = useLab();
  const names = RIVALS.map((kind) => kind + suffix);
  const now = useAnswers(names, () => {
    const source = inked(lab);
    return source && { source };
  });
  return stack(
    h("h3", { class: "part" }, lab.t("claims.data-size.taught", { images: whole(size) })),
    h(SideBySide, { names, now, testid: `taught-${size}` }),
  );
}
