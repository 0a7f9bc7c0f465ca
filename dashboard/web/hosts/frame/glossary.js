// @ts-check
// Any symbol opens its entry in the glossary: by a click, a tap, Enter or Space.

import { dialog } from "../../ui/dialog.js";
import { attr, h } from "../../ui/h.js";
import { pageLink } from "../../ui/page-link.js";

// Here a symbol is part of another control, or of the entry that it would open.
const TAKEN = "button, a, summary, [role=button]:not(var), dialog h2";
const UNREACHABLE = `${TAKEN}, [role=img], [role=tooltip], [aria-hidden=true]`;

/** @param {import("../../state/lab.js").Lab} lab */
export function explainSymbols(lab) {
  const { root, events, signal, text } = lab;

  /** @param {Event} event */
  function open(event) {
    const symbol = event.target instanceof Element && event.target.closest("[data-term]");
    if (!symbol || symbol.closest(TAKEN)) return;
    event.preventDefault(); // it may be inside a control's label
    symbol.closest("dialog")?.close(); // which hands the focus back, for the next one to remember
    const entry = `glossary.terms.${symbol.getAttribute("data-term")}`;
    dialog(
      lab,
      text.rich(`${entry}.name`),
      h("p", {}, text.rich(`${entry}.meaning`)),
      pageLink(lab, "glossary", {}, text.t("glossary.whole")),
    );
  }

  /** A page repeats its few symbols many times, so Tab stops only at the first of each entry. */
  function placeTabStops() {
    const reached = new Set();
    for (const symbol of (root.querySelector("dialog[open]") ?? root).querySelectorAll("var")) {
      if (symbol.closest(UNREACHABLE) || !symbol.getClientRects().length) continue;
      const tabindex = reached.has(symbol.dataset.term) ? -1 : 0;
      attr(symbol, { role: "button", "aria-haspopup": "dialog", tabindex });
      reached.add(symbol.dataset.term);
    }
  }

  root.addEventListener("click", open);
  root.addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && open(event));
  // Widgets rewrite their formulas under the pen, so the stops are placed only as they are needed.
  events.addEventListener("keydown", ({ key }) => key === "Tab" && placeTabStops(), { signal });
  placeTabStops();
}
