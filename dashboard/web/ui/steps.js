// @ts-check
// Going through steps, with buttons and with Play. hosts/frame/keys.js adds the arrow keys.

import { clamp } from "../maths/numbers.js";
import { outputLine } from "../maths/steps.js";
import { chosenIteration } from "../state/digit.js";
import { button, signButton } from "./controls.js";
import { h, useEffect, useLab, useRef } from "./h.js";

/**
 * @typedef {import("./h.js").Lab} Lab
 * @typedef {import("../state/lab.js").Steps} Steps
 */

/** Make these the page's steps, which the arrow keys and a clicker go through. @param {Steps} steps */
export function usePageSteps(steps) {
  const lab = useLab();
  useEffect(() => {
    lab.steps.value = steps;
  });
  function withdraw() {
    lab.steps.value = null;
  }
  useEffect(() => withdraw, []);
  return steps;
}

/** The user's own step, which stops Play.
 * @param {Lab} lab @param {Pick<Steps, "position" | "last" | "go">} steps @param {number} by
 * @returns {boolean}  Whether it moved. */
export function step({ isPlaying }, steps, by) {
  const [from, to] = [steps.position, clamp(steps.position + by, 0, steps.last)];
  isPlaying.value = false;
  if (to !== from) steps.go(to);
  return to !== from;
}

/**
 * A trace's iterations. Only what reads the position or the label is drawn again on a step.
 * @param {Lab} lab @param {import("../maths/trace.js").Trace | null} trace @returns {Steps}
 */
export function iterationSteps(lab, trace) {
  const last = trace?.last ?? lab.model.iterations - 1;
  return {
    last,
    pace: 1200,
    get position() {
      return chosenIteration(lab, { last });
    },
    get label() {
      return lab.t("home.iteration", { k: this.position + 1, r: last + 1 });
    },
    // The line too, so that the routing page opens on what is shown here.
    go: (iteration) => lab.act({ iteration, line: trace && outputLine(trace) }),
  };
}

/** Plays from here to the end, or from the start if this is the end.
 * @param {{steps: Steps, testid?: string}} props */
export function PlayButton({ steps, testid = "routing-play" }) {
  const { isPlaying, t } = useLab();
  const latest = useRef(steps);
  latest.current = steps;
  function advance() {
    const { position, last, go } = latest.current;
    go(Math.min(position + 1, last));
    if (position + 1 >= last) isPlaying.value = false;
  }
  useEffect(() => {
    if (!isPlaying.value) return;
    const timer = setInterval(advance, steps.pace);
    return () => clearInterval(timer);
  }, [isPlaying.value]);
  function toggle() {
    isPlaying.value = !isPlaying.value;
    if (!isPlaying.value) return;
    if (steps.position === steps.last) steps.go(0);
    else advance();
  }
  const look = { class: "primary play", testid, "aria-pressed": isPlaying.value };
  return button(t(isPlaying.value ? "home.pause" : "home.play"), toggle, look);
}

/** With a stride, a step is a line of the rule, and the outer buttons go by iterations.
 * @param {{steps: Steps}} props */
export function Stepper({ steps }) {
  const lab = useLab();
  const { position, last, stride, label } = steps;
  /** @param {string} sign @param {string} testid @param {number} by @param {string} key */
  const mover = (sign, testid, by, key = `routing.step.${testid}`) =>
    signButton(sign, lab.t(key), () => step(lab, steps, by), {
      testid,
      dimmed: position === (by < 0 ? 0 : last),
    });
  const [back, on] = stride
    ? [
        [mover("«", "previous-iteration", -stride), mover("‹", "routing-previous", -1)],
        [mover("›", "routing-next", 1), mover("»", "next-iteration", stride)],
      ]
    : [
        mover("←", "routing-previous", -1, "home.previous"),
        mover("→", "routing-next", 1, "home.next"),
      ];
  return h(
    "div",
    { class: "row stepper unsaved" },
    back,
    h("span", { class: "iteration", testid: "iteration" }, label),
    on,
    h(PlayButton, { steps }),
  );
}
