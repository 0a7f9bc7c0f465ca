// @ts-check
// The three networks, answering side by side.

import { fill, h } from "../../shell/dom.js";
import { fixed, t } from "../../shell/text.js";
import { KINDS, networkName } from "./evidence.js";
import { lengthBars, longest } from "./lengths.js";

/** @param {string} testid @param {string} hint */
export function panelOfNetworks(testid, hint) {
  const seats = KINDS.map((kind) => {
    const answer = h("strong", { testid: `${testid}-${kind}` });
    const detail = h("span", { class: "note readout" });
    const bars = lengthBars(`${testid}-${kind}-lengths`);
    const element = h(
      "div",
      { class: `seat ${kind}` },
      h("h4", {}, networkName(kind)),
      h("div", { class: "reply" }, answer, detail),
      bars.element,
    );
    return { kind, answer, detail, bars, element };
  });

  /** @param {Record<string, number[][]> | undefined} lengths  Before the change and after it. */
  function show(lengths) {
    for (const { kind, answer, detail, bars } of seats) {
      const [before, after] = lengths?.[kind] ?? [];
      bars.show(after, after && [longest(after)], before);
      fill(answer, after && longest(after));
      if (!after) {
        fill(detail, t("draw.nothing"));
        continue;
      }
      const [was, now] = [before, after].map((each) => fixed(Math.max(...each)));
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
    seats.map((seat) => seat.element),
    h("p", { class: "note" }, hint),
  );
  return { element, show };
}
