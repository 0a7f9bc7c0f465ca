// @ts-check

import { h } from "../../shell/dom.js";
import { keysUnder, rich } from "../../shell/text.js";

export default function glossary() {
  const entries = keysUnder("glossary.terms").map((term) =>
    h(
      "tr",
      {},
      h("th", {}, rich(`glossary.terms.${term}.name`)),
      h("td", {}, rich(`glossary.terms.${term}.meaning`)),
    ),
  );
  return h("section", { class: "card reading" }, h("table", { class: "plain" }, entries));
}
