// @ts-check

import { h, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";

export const offers = () => false;

export default function Glossary() {
  const { text, rich } = useLab();
  const entries = text
    .keysUnder("glossary.terms")
    .map((term) =>
      h(
        "tr",
        {},
        h("th", {}, rich(`glossary.terms.${term}.name`)),
        h("td", {}, rich(`glossary.terms.${term}.meaning`)),
      ),
    );
  return h(
    Panel,
    { name: "text", class: "reference" },
    h("table", { class: "plain" }, h("tbody", {}, entries)),
  );
}
