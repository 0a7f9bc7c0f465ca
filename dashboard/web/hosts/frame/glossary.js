// @ts-check
// Any symbol opens its entry in the glossary: by a click, a tap, Enter or Space.

import { h, useEffect, useLab, useListener } from "../../ui/h.js";
import { openDialog } from "../../ui/overlays.js";
import { PageLink } from "../../ui/page-link.js";

// Here a symbol is part of another control, or of the entry that it would open.
const TAKEN = "button, a, summary, [role=button]:not(var), dialog h2";
const UNREACHABLE = `${TAKEN}, [role=img], [role=tooltip], [aria-hidden=true]`;

export function useGlossary() {
  const lab = useLab();
  const { root, text } = lab;

  /** @param {Event} event */
  function open(event) {
    const symbol = event.target instanceof Element && event.target.closest("[data-term]");
    if (!symbol || symbol.closest(TAKEN)) return;
    event.preventDefault(); // it may be inside a control's label
    const entry = `glossary.terms.${symbol.getAttribute("data-term")}`;
    openDialog(
      lab,
      text.rich(`${entry}.name`),
      h("p", {}, text.rich(`${entry}.meaning`)),
      h(PageLink, { to: "glossary" }, text.t("glossary.whole")),
    );
  }

  /** A page repeats its few symbols many times, so Tab stops only at the first of each entry. */
  function placeTabStops() {
    const reached = new Set();
    for (const symbol of (root.querySelector("dialog[open]") ?? root).querySelectorAll("var")) {
      if (symbol.closest(UNREACHABLE) || !symbol.getClientRects().length) continue;
      symbol.tabIndex = reached.has(symbol.dataset.term) ? -1 : 0;
      symbol.setAttribute("role", "button");
      symbol.setAttribute("aria-haspopup", "dialog");
      reached.add(symbol.dataset.term);
    }
  }

  useListener(root, "click", open);
  useListener(root, "keydown", (event) => ["Enter", " "].includes(event.key) && open(event));
  // Views rewrite their formulas under the pen, so the stops are placed only as they are needed.
  useListener(lab.events, "keydown", ({ key }) => key === "Tab" && placeTabStops());
  useEffect(placeTabStops, []);
}
