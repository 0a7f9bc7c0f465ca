// @ts-check
// The three networks, answering side by side.

import { fill, h } from "../../shell/dom.js";
import { fixed } from "../../shell/format.js";
import { longest, norm } from "../../trace/vectors.js";
import { KINDS, networkName } from "./evidence.js";
import { lengthBars } from "./lengths.js";

/** @param {import("../../shell/lab.js").Lab} lab @param {import("../../shell/view.js").Source} source
 * @param {import("../../backend/calls.js").Change[]} [changes] */
export const askAll = ({ backend }, source, changes) =>
  Promise.all(KINDS.map((kind) => backend.transform({ source, changes, model: `claims/${kind}` })));

/** @param {import("../../shell/lab.js").Lab} lab
 * @param {string} testid @param {string} hint */
export function panelOfNetworks(lab, testid, hint) {
  const { t } = lab.text;
  const networks = KINDS.map((kind) => {
    const answer = h("strong", { testid: `${testid}-${kind}` });
    const detail = h("span", { class: "note readout" });
    const bars = lengthBars(lab, `${testid}-${kind}-lengths`);
    const element = h(
      "div",
      { class: `network ${kind}` },
      h("h4", {}, networkName(lab, kind)),
      h("div", { class: "reply" }, answer, detail),
      bars.element,
    );
    return { answer, detail, bars, element };
  });

  /** @param {Float32Array[][][] | undefined} v  Each network's, before the change and after it. */
  function show(v) {
    for (const [n, { answer, detail, bars }] of networks.entries()) {
      const [before, after] = v?.[n] ?? [];
      bars.show(after?.map(norm), after && [longest(after)], before?.map(norm));
      fill(answer, after && longest(after));
      if (!after) {
        fill(detail, t("draw.nothing"));
        continue;
      }
      const [was, now] = [before, after].map((each) => fixed(norm(each[longest(each)])));
      fill(
        detail,
        h("span", {}, t("claims.now", { length: now })),
        h("span", {}, t("claims.was", { digit: longest(before), length: was })),
      );
    }
  }
  const element = h(
    "div",
    { class: "panel" },
    networks.map((each) => each.element),
    h("p", { class: "note" }, hint),
  );
  return { element, show };
}
