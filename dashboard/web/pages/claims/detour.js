// @ts-check
// Taking a pair of digits to the routing page, and coming back to the digit that was left here.

import { context } from "../../shell/context.js";
import { go } from "../../shell/navigation.js";
import { noChoices, update, view } from "../../shell/store.js";

const MODEL = "overlap";
const LEFT = "capsule-lab/left-for-detour/1"; // stored, so that a reload does not lose the drawing

/** @param {string} pixels */
export function openInRouting(pixels) {
  const { model, source, pinned } = view;
  sessionStorage.setItem(LEFT, JSON.stringify({ model, source, pinned }));
  update({ ...noChoices(), model: MODEL, source: { pixels }, pinned: null });
  go("routing");
}

/** Whether the page is being opened again. The demonstrations need one digit, not the pair. */
export function returnFromDetour() {
  const before = JSON.parse(sessionStorage.getItem(LEFT) ?? "null");
  sessionStorage.removeItem(LEFT);
  if (!before || view.model !== MODEL || !view.source?.pixels) return false;
  update({ ...noChoices(), ...before });
  queueMicrotask(context.reopen);
  return true;
}
