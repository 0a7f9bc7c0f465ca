// @ts-check

import { h } from "../../shell/dom.js";
import { tableRow } from "../lessons/frame.js";

/** @param {import("../../shell/lab.js").Lab} lab */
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
