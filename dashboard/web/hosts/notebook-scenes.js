// @ts-check
// The Scenes page in a notebook's cell. It is an entry of its own, so other widgets go without it.

import Scenes from "../pages/scenes/page.js";
import { keepSymbols } from "../state/symbols.js";
import { h, useEffect, useLab } from "../ui/h.js";
import { render as renderPage } from "./notebook.js";

function ScenesInCell() {
  const { store, closed } = useLab();
  useEffect(() => keepSymbols(store, closed), []);
  return h(Scenes);
}

/** @param {Parameters<typeof renderPage>[0]} cell */
export const render = (cell) => renderPage(cell, { name: "scenes", view: ScenesInCell });
