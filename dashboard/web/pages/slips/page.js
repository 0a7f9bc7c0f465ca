// @ts-check

import { h } from "../../ui/h.js";
import { pageLink } from "../../ui/page-link.js";

/** The lesson in which each can be checked. @type {Record<string, string>} */
const SEE = {
  squash: "neuron",
  margins: "loss",
  alpha: "loss",
  sum: "routing",
  filters: "network",
  claims: "uses",
};

/** @param {import("../../state/lab.js").Lab} lab */
export default function slips(lab) {
  const { keysUnder, rich, t } = lab.text;
  const rows = keysUnder("slips.rows").map((slip) =>
    h(
      "tr",
      {},
      h("td", {}, rich(`slips.rows.${slip}.said`)),
      h(
        "td",
        {},
        rich(`slips.rows.${slip}.right`),
        " ",
        pageLink(lab, SEE[slip], { class: "unbroken" }, t(`shell.pages.${SEE[slip]}`)),
      ),
    ),
  );
  const head = h("tr", {}, h("th", {}, t("slips.said")), h("th", {}, t("slips.right")));
  return h(
    "section",
    { class: "card reading", "data-panel": "text" },
    h("p", {}, t("slips.intro")),
    h("table", { class: "plain" }, head, rows),
  );
}
