// @ts-check
// What the whole routing page looks at: one trace, at one step, with one pair chosen.

import { inked } from "../../state/digit.js";
import { follow } from "../../state/follow.js";
import { stepOf } from "../../maths/steps.js";
import { chooseOutput, chosenOutput } from "../capsule.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {{trace: Trace, step: import("../../maths/steps.js").Step, i: number, j: number}} Scene
 * @typedef {ReturnType<typeof followSubject>} Subject
 * @typedef {(lab: Lab, subject: Subject, isOpen: () => boolean) => Node} Tab
 */

/** @param {Lab} lab */
export function followSubject(lab) {
  const { view, watch } = lab.store;

  /** The digit or the file, with any "what if". Null while the canvas is empty. */
  function request() {
    const { file, example, swapAxes, iterations, whatIf } = view;
    const source = file ? null : inked(lab);
    if (file) return { file: file.content, example, swapAxes, iterations, whatIf };
    return source && { source, iterations, whatIf };
  }
  /** @param {NonNullable<ReturnType<typeof request>>} asked */
  const ask = (asked) => (asked.source ? lab.backend.trace(asked) : lab.backend.route(asked));

  // All votes are 20 times the size of those that matter, so they wait for the pen to lift.
  const excerptWillDo = () =>
    view.drawing &&
    view.voter === null &&
    view.arrangement === "strongest" &&
    ["votes", "pair"].includes(view.routingTab);
  const answer = follow(
    lab,
    () => {
      const asked = request();
      return asked?.source && excerptWillDo() ? { ...asked, excerpt: true } : asked;
    },
    ask,
  );
  const trace = () => (view.paper && answer()?.paper) || answer();

  /** A choice that belongs to another model gives way to the strongest. @returns {Scene | null} */
  function scene() {
    const now = trace();
    if (!now) return null;
    const i = view.voter !== null && now.uHat[view.voter] ? view.voter : now.strongest[0];
    return { trace: now, step: stepOf(now, view), i, j: chosenOutput(lab, now) };
  }

  return {
    request,
    ask,
    answer,
    trace,
    scene,
    /** @param {(scene: Scene | null) => void} show */
    watch: (show, isOpen = () => true) =>
      watch(
        () => isOpen() && scene(),
        (now) => now !== false && show(now),
      ),
    /** A click on a figure. Null leaves that side as it is.
     * @param {number | null} voter @param {number | null} output */
    pick(voter, output) {
      chooseOutput(lab, trace(), output ?? view.output, { voter: voter ?? view.voter });
    },
  };
}

/** How a trace departs from the network's own. @param {Lab} lab @param {Trace} trace */
export function changesOf({ text: { t } }, { rule, changes }) {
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

/** What a saved figure says of its origin. @param {Lab} lab @param {Scene} scene */
export function captionOf(lab, { trace, step }) {
  const { t } = lab.text;
  const { file, paper } = lab.store.view;
  const values = { k: step.iteration + 1, r: trace.iterations, line: step.line.number };
  const origin = [file?.name ?? lab.model.name, ...(paper ? [t("routing.file.papers")] : [])];
  const when = step.position ? t("routing.after_line", values) : t("routing.start");
  return [...origin, when, ...changesOf(lab, trace)].join(" · ");
}
