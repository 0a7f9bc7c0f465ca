// @ts-check
// Taking a pair of digits to the routing page, and coming back to the digit that was left here.

import { context } from "../../shell/context.js";
import { go } from "../../shell/navigation.js";
import { update, view } from "../../shell/store.js";

const MODEL = "overlap";

/** @type {Partial<import("../../shell/store.js").View> | null} */
let left = null;

/** Selections and sliders belong to one model, so they do not travel. */
function fresh() {
  const { voter, output, iterations, iteration, offsets, named, whatIf } = context.setup.defaults;
  return { voter, output, iterations, iteration, offsets, named, whatIf };
}

/** @param {string} pixels */
export function openInRouting(pixels) {
  left = { model: view.model, source: view.source, pinned: view.pinned };
  update({ ...fresh(), model: MODEL, source: { pixels }, pinned: null });
  go("routing");
}

/** Whether the page is being opened again. The demonstrations need one digit, not the pair. */
export function returnFromDetour() {
  const before = left;
  left = null;
  if (!before || view.model !== MODEL || !view.source?.pixels) return false;
  update({ ...fresh(), ...before });
  queueMicrotask(context.reopen);
  return true;
}
