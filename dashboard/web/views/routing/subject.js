// @ts-check
// What the views of a routing look at: one trace, at one step, with one pair chosen.

import { lastPosition, loopOf, stepAt, stepOf } from "../../maths/steps.js";
import { chooseOutput, chosenOutput, inked } from "../../state/digit.js";
import { useFollow, useLab } from "../../ui/h.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {{trace: Trace | null}} Props  There is no trace while the canvas is empty.
 * @typedef {{trace: Trace, step: import("../../maths/steps.js").Step, i: number, j: number}} Scene
 */

/** The digit or the example, with any "what if". Null while the canvas is empty.
 * @param {Lab} lab @returns {import("../../backends/calls.js").TraceRequest | null} */
export function requestOf(lab) {
  const { example, swapAxes, iterations, whatIf, paper } = lab.view;
  if (!lab.can.draw) return { example, swapAxes, iterations, whatIf, paper };
  const source = inked(lab);
  return source && { source, iterations, whatIf, paper };
}

/** The whole trace for `requestOf`. */
export function useWholeTrace() {
  const lab = useLab();
  const { view } = lab;
  // All votes are 20 times the size of those that matter, so they wait for the pen to lift.
  const excerptWillDo = () =>
    lab.isPenDown.value &&
    view.voter === null &&
    view.arrangement === "strongest" &&
    ["votes", "pair"].includes(view.routingTab);
  const answer = useFollow(() => {
    const asked = requestOf(lab);
    return asked?.source && excerptWillDo() ? { ...asked, excerpt: true } : asked;
  }, lab.backend.trace);
  return (view.paper && answer?.paper) || answer; // a recording cannot route again
}

/** A choice that belongs to another model gives way to the strongest.
 * @param {Lab} lab @param {Trace | null} trace @returns {Scene | null} */
export function sceneOf(lab, trace) {
  if (!trace) return null;
  const { voter } = lab.view;
  const i = voter !== null && trace.uHat[voter] ? voter : strongestForWinner(trace);
  return { trace, step: stepOf(trace, lab.view), i, j: chosenOutput(lab, trace) };
}

/** Among several wholes, the strongest voter of all may belong to another. @param {Trace} trace */
function strongestForWinner({ strongest, c, last, winner }) {
  const belongs = (/** @type {number} */ i) => c[last][i][winner] >= Math.max(...c[last][i]);
  return strongest.find(belongs) ?? strongest[0];
}

/** Until the debugger is started there is nothing to draw, so the pictures show where it will end.
 * @param {Lab} lab */
export const isPreview = ({ view }) => view.line === null;

/** A click on a figure. Null leaves that side as it is.
 * @param {Lab} lab @param {Trace | null} trace @param {number | null} i @param {number | null} j */
export const pickPair = (lab, trace, i, j) =>
  chooseOutput(lab, trace, j ?? lab.view.output, { voter: i ?? lab.view.voter });

/** A rule's lines, one at a time.
 * @param {Lab} lab @param {Trace | null} trace @returns {import("../../state/lab.js").Steps} */
export function lineSteps(lab, trace) {
  const now = () => trace && stepOf(trace, lab.view);
  return {
    last: trace ? lastPosition(trace) : 0,
    stride: trace ? loopOf(trace).length : 1,
    pace: 800,
    get position() {
      return now()?.position ?? 0;
    },
    get label() {
      const values = { k: (now()?.iteration ?? 0) + 1, r: trace?.iterations };
      if (trace?.rule.loops === false) return lab.t("routing.one_pass");
      return lab.t(this.position ? "home.iteration" : "routing.start", values);
    },
    get caption() {
      const scene = sceneOf(lab, trace);
      return scene ? captionOf(lab, scene) : undefined;
    },
    go(position) {
      const next = trace && stepAt(trace, position);
      if (next) lab.act({ iteration: next.iteration, line: next.line.number });
    },
  };
}

/** How a trace departs from the network's own. @param {Lab} lab @param {Trace} trace */
export function changesOf({ t }, { rule, changes }) {
  const { untrained, silenced, misled } = changes;
  const list = silenced.slice(0, 8).join(", ") + (silenced.length > 8 ? ", …" : "");
  return [
    rule.name === "none" && t("routing.what_if.active.routingOff"),
    untrained && t("routing.what_if.active.untrained"),
    silenced.length > 0 &&
      `${t("routing.what_if.active.voters", { n: silenced.length })} (${list})`,
    misled.length > 0 && t("routing.what_if.active.misled", { n: misled.length }),
  ].flatMap((each) => each || []);
}

/** What we call a routing that stands in for someone's own. @param {Lab} lab @param {Trace} trace */
export const routingName = ({ t, text }, trace) =>
  trace.isProcedure ? t("routing.file.papers") : text.ruleName(trace.rule.name);

/** Where a trace comes from. @param {Lab} lab @param {Trace} trace */
export function originOf(lab, trace) {
  const example =
    (trace.file?.examples ?? 1) > 1 && `${lab.t("routing.file.example")} ${lab.view.example}`;
  const parts = [
    lab.backend.name,
    trace.layer,
    example,
    trace.isReplaced && routingName(lab, trace),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** What a saved table or picture says of itself. @param {Lab} lab @param {Scene} scene */
export function captionOf(lab, { trace, step }) {
  const values = { k: step.iteration + 1, r: trace.iterations, line: step.line.number };
  const when = lab.t(step.position ? "routing.after_line" : "routing.start", values);
  return [originOf(lab, trace), when, ...changesOf(lab, trace)].join(" · ");
}

/** The key of the words for an output: a hidden layer's are not classes. @param {Trace | null} [trace] */
export const outputKind = (trace) => (trace?.hidden ? "capsule" : "class");
