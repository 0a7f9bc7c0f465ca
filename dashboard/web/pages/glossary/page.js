// @ts-check

import { h } from "../../ui/h.js";
import { tableRow } from "../lessons/frame.js";

/** @param {import("../../state/lab.js").Lab} lab */
export default function glossary({ text: { keysUnder, rich } }) {
  const entries = keysUnder("glossary.terms").map((term) =>
    tableRow(rich(`glossary.terms.${term}.name`), rich(`glossary.terms.${term}.meaning`)),
  );
  return h(
    "section",
    { class: "card reading", "data-panel": "text" },
    h("table", { class: "plain" }, entries),
  );
}
