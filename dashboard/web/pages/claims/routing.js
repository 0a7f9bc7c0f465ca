// @ts-check
// Claim 7: what routing adds.

import { inked } from "../../draw/source.js";
import { fill, h, range } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { fixed, percent, rich, t, whole } from "../../shell/text.js";
import { divergingScale } from "../../widgets/colours.js";
import { fairness, leadSentences, leadTable } from "./evidence.js";

/** @type {import("./page.js").Claim} */
export function routing({ rows, widestGap, couplings, rates, testImages }, all, isOpen) {
  const name = (/** @type {string} */ test) => t(`claims.routing.tests.${test}`);
  const [usual, ours, even] = Object.values(couplings).map((each) => fixed(each));
  const format = (/** @type {number} */ value) => percent(value, 2);
  return {
    finding: [
      ...leadSentences("claims.routing.leads", rows, name),
      rich("claims.routing.gap", { points: fixed(100 * widestGap, 1) }),
      rich("claims.routing.couplings", { usual, ours, even }),
    ],
    demonstration: demonstration(Object.keys(couplings), isOpen),
    table: leadTable(t("claims.axes.accuracy"), ["capsnet", "no_routing"], rows, name, format),
    method: [
      fairness(all),
      rich("claims.routing.method", {
        usual: rates.usual_rate,
        ours: rates.capsnet,
        n: whole(testImages),
      }),
    ],
  };
}

/** @param {string[]} variants @param {() => boolean} isOpen */
function demonstration(variants, isOpen) {
  const toColour = divergingScale();
  const maps = variants.map((variant) => {
    const grid = h("div", { class: "coupling-grid", role: "img", testid: `couplings-${variant}` });
    const words = h("p", { class: "note", id: `couplings-${variant}-words` });
    grid.setAttribute("aria-labelledby", words.id);
    const title = h(
      "h4",
      {},
      h("span", { class: `network-name ${variant}` }, rich(`claims.variants.${variant}`)),
    );
    return { variant, grid, words, element: h("div", { class: "seat" }, title, grid, words) };
  });

  /** @param {{voters: number[], c: number[][]}} found */
  function cells({ voters, c }) {
    const even = 1 / c[0].length;
    return range(c[0].length).flatMap((j) => [
      h("span", {}, j),
      ...voters.map((i, rank) => {
        const colour = toColour((c[rank][j] - even) / (1 - even));
        const title = t("claims.routing.cell", { i, j, c: fixed(c[rank][j], 3) });
        return h("i", { title, style: `background:rgb(${colour})` });
      }),
    ]);
  }

  follow(
    "claimCoupled",
    () => (isOpen() && inked() ? { source: inked() } : null),
    (reply) => {
      for (const { variant, grid, words } of maps) {
        const found = reply?.[variant];
        fill(grid, found ? cells(found) : []);
        const values = found && { digit: found.winner, c: fixed(found.largest) };
        fill(words, values ? rich("claims.routing.reading", values) : t("claims.draw"));
      }
    },
  );
  return h(
    "div",
    { class: "panel" },
    maps.map(({ element }) => element),
    h("p", { class: "note" }, rich("claims.routing.hint")),
  );
}
