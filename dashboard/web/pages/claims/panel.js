// @ts-check
// Networks, answering side by side.

import { fill, h } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { longest, norm } from "../../maths/vectors.js";
import { networkName } from "./evidence.js";
import { lengthBars } from "./lengths.js";

const KINDS = ["capsnet", "no_routing", "cnn", "parts"];

/** @param {import("../../state/lab.js").Lab} lab @param {import("../../state/view.js").Source} source
 * @param {import("../../backends/calls.js").Change[]} [changes] */
export const askAll = ({ backend }, source, changes) =>
  Promise.all(KINDS.map((kind) => backend.transform({ source, changes, model: `claims/${kind}` })));

/** @param {import("../../state/lab.js").Lab} lab
 * @param {string} testid @param {string} hint */
export function panelOfNetworks(lab, testid, hint, kinds = KINDS) {
  const { t } = lab.text;
  const networks = kinds.map((kind) => {
    const answer = h("strong", { testid: `${testid}-${kind}` });
    const detail = h("span", { class: "note readout", testid: `${testid}-${kind}-detail` });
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

  /** @param {Float32Array[][][] | undefined} v  Each network's: before any change, and now. */
  function show(v) {
    for (const [n, { answer, detail, bars }] of networks.entries()) {
      const [after, before] = [...(v?.[n] ?? [])].reverse();
      bars.show(after?.map(norm), after && [longest(after)], before?.map(norm));
      fill(answer, after && longest(after));
      if (!after) {
        fill(detail, t("draw.nothing"));
        continue;
      }
      const length = (/** @type {Float32Array[]} */ each) => fixed(norm(each[longest(each)]));
      fill(
        detail,
        h("span", {}, t("claims.now", { length: length(after) })),
        before &&
          h("span", {}, t("claims.was", { digit: longest(before), length: length(before) })),
      );
    }
  }
  const element = h(
    "div",
    { class: "panel", style: `--networks:${kinds.length}` },
    networks.map((each) => each.element),
    hint && h("p", { class: "note" }, hint),
  );
  return { element, show };
}
