// @ts-check
// The debugger for any one trace, in place on another page.

import { h, LabContext, stack, useEffect, useLab, useMemo, useSignal } from "../../ui/h.js";
import { Debugger } from "./debugger.js";
import { Heatmaps } from "./heatmaps.js";
import { lineSteps } from "./subject.js";
import { RoutingTabs } from "./tabs.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

/** Of the view's fields, these mean the shared digit's. Here knobs stand in for them. */
const OWN = ["iteration", "line", "voter", "output"];
const SHARED = ["routingTab", "arrangement", "showChange"];

/** It brings its own steps, and has the arrow keys for as long as it is open.
 * @param {import("./subject.js").Props} props */
export function TraceDebugger({ trace }) {
  const [outer, isPlaying] = [useLab(), useSignal(false)];
  const lab = useMemo(() => ({ ...apart(outer), isPlaying }), [outer]);
  useEffect(() => {
    const pageSteps = lab.steps.peek();
    return () => {
      lab.steps.value = pageSteps;
    };
  }, []);
  useEffect(() => {
    lab.steps.value = lineSteps(lab, trace);
  });
  const panels = h(
    "div",
    { class: "trace-debugger", testid: "trace-debugger" },
    stack(
      h("div", { class: "stack debugger" }, h(Debugger, { trace })),
      h("div", { class: "stack maps" }, h(Heatmaps, { trace })),
    ),
    stack(h(RoutingTabs, { trace })),
  );
  return h(LabContext.Provider, { value: lab }, panels);
}

/** A lab whose step and pair are its own, and which cannot route again. @param {Lab} lab @returns {Lab} */
function apart(lab) {
  const view = Object.create(lab.view);
  /** A link may hold any number. @param {string} name */
  function get(name) {
    const value = lab.view.knobs[`debugger.${name}`];
    return Number.isInteger(value) && value >= 0 ? value : null;
  }
  for (const name of OWN) Object.defineProperty(view, name, { get: () => get(name) });
  /** @param {Record<string, any>} changes */
  function act(changes) {
    const among = (/** @type {string[]} */ names) =>
      Object.entries(changes).filter(([name]) => names.includes(name));
    const own = among(OWN).map(([name, value]) => [`debugger.${name}`, value ?? -1]);
    const knobs = { ...lab.view.knobs, ...Object.fromEntries(own) };
    lab.act({ ...Object.fromEntries(among(SHARED)), knobs });
  }
  return { ...lab, view, act, can: { ...lab.can, compute: false, weights: false } };
}
