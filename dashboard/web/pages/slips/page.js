// @ts-check

import { h, useLab } from "../../ui/h.js";
import { PageLink } from "../../ui/page-link.js";
import { Panel } from "../../ui/panel.js";

/** The step of the story at which each can be checked. */
const STEPS = {
  squash: "neuron",
  margins: "loss",
  alpha: "loss",
  sum: "procedure",
  filters: "network",
  claims: "test",
};

export const offers = () => false;

export default function Slips() {
  const { rich, t } = useLab();
  const rows = Object.entries(STEPS).map(([slip, step]) => {
    const link = h(
      PageLink,
      { to: "story", carrying: () => ({ step }), class: "unbroken" },
      t("slips.see"),
    );
    const [said, right] = ["said", "right"].map((key) => rich(`slips.rows.${slip}.${key}`));
    return h("tr", {}, h("td", {}, said), h("td", {}, right, " ", link));
  });
  const head = h("tr", {}, h("th", {}, t("slips.said")), h("th", {}, t("slips.right")));
  return h(
    Panel,
    { name: "text", class: "reference" },
    h("p", {}, t("slips.intro")),
    h("table", { class: "plain" }, h("tbody", {}, head, rows)),
  );
}
