// @ts-check
// Claim 3: learning from few images.

import { inked } from "../../state/digit.js";
import { h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { percent, whole } from "../../maths/format.js";
import { fairness, leadSentences, leadTable } from "./evidence.js";
import { panelOfNetworks } from "./panel.js";

const RIVALS = ["capsnet", "cnn"];

/** @type {import("./page.js").Claim} */
export function dataSize(lab, { rows, testImages }, all, isOpen) {
  const { t, rich } = lab.text;
  const [ours, theirs] = RIVALS.map((kind) => percent(rows[0].means[kind], 1));
  const sizes = [rows[0].test, rows[1].test, rows.at(-1).test]; // as suite.py keeps them
  return {
    finding: [
      rich("claims.data-size.fewest", { n: whole(rows[0].test), ours, theirs }),
      ...leadSentences(lab, "claims.data-size.leads", rows, whole),
    ],
    demonstration: h(
      "div",
      { class: "sizes" },
      sizes.map((size, n) => taughtBy(lab, size, n < sizes.length - 1 ? `-${size}` : "", isOpen)),
      h("p", { class: "note" }, t("claims.data-size.hint")),
    ),
    table: leadTable(lab, t("claims.data-size.corner"), rows, whole),
    method: [fairness(lab, all), rich("claims.data-size.method", { n: whole(testImages) })],
  };
}

/** The two networks that saw this many images. @param {import("../../state/lab.js").Lab} lab
 * @param {number} size @param {string} suffix  Of their names. @param {() => boolean} isOpen */
function taughtBy(lab, size, suffix, isOpen) {
  const panel = panelOfNetworks(lab, `taught-${size}`, "", RIVALS);
  follow(
    lab,
    () => (isOpen() ? inked(lab) : null),
    (source) =>
      Promise.all(
        RIVALS.map((kind) => lab.backend.transform({ source, model: `claims/${kind}${suffix}` })),
      ),
    (answers) => panel.show(answers?.map(({ v }) => v)),
  );
  const title = h("h4", {}, lab.text.t("claims.data-size.taught", { n: whole(size) }));
  return h("div", { class: "stack" }, title, panel.element);
}
