// @ts-check
// A click on any symbol opens its entry in the glossary.

import { dialog } from "../widgets/dialog.js";
import { h } from "./dom.js";
import { pageLink } from "./navigation.js";

/** @param {import("./lab.js").Lab} lab */
export function explainSymbols(lab) {
  const { rich, t } = lab.text;
  lab.root.addEventListener("click", (event) => {
    const { target } = event;
    const symbol = target instanceof Element && target.closest("var[data-term]");
    if (!symbol || symbol.closest("button, a, dialog")) return;
    event.preventDefault(); // it may be inside a control's label
    const entry = `glossary.terms.${symbol.getAttribute("data-term")}`;
    dialog(
      lab,
      rich(`${entry}.name`),
      h("p", {}, rich(`${entry}.meaning`)),
      pageLink(lab, "glossary", {}, t("glossary.whole")),
    );
  });
}
