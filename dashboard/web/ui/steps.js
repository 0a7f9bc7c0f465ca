// @ts-check
// Playing through steps, and taking them with the arrow keys.

import { clamp } from "../maths/numbers.js";
import { attr, fill, h } from "./h.js";
import { outputLine } from "../maths/steps.js";
import { button, dimWhen } from "./controls.js";

/**
 * A button that plays from here to the end, or from the start if this is the end.
 * @param {import("../state/lab.js").Lab} lab
 * @param {{atEnd: () => boolean, rewind: () => void, next: () => void, pace: number}} steps
 */
export function player({ signal, text: { t } }, { atEnd, rewind, next, pace }) {
  let timer = 0;
  const element = button("", toggle, { class: "primary play", testid: "routing-play" });

  function stop() {
    clearInterval(timer);
    timer = 0;
    fill(attr(element, { "aria-pressed": false }), t("home.play"));
  }

  function toggle() {
    if (timer) return stop();
    const advance = () => {
      next();
      if (atEnd()) stop();
    };
    timer = window.setInterval(advance, pace);
    fill(attr(element, { "aria-pressed": true }), t("home.pause"));
    if (atEnd()) rewind();
    else advance();
  }

  stop();
  signal.addEventListener("abort", () => clearInterval(timer));
  return { element, stop };
}

/** Left and right anywhere on the page, unless a control needs them.
 * @param {import("../state/lab.js").Lab} lab
 * @param {(direction: number, event: {shiftKey: boolean}) => void} step */
export function onArrowKeys({ events, offers, root, signal }, step) {
  offers.step = (direction) => step(direction, { shiftKey: false });
  /** @param {KeyboardEvent} event */
  function listener(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const taken =
      event.target instanceof Element &&
      event.target.closest("input:not([type=checkbox]), select, dialog");
    if (!direction || taken || event.defaultPrevented || event.altKey || event.metaKey) return;
    if (root.dataset.alone && !event.shiftKey) return; // a panel shown alone takes the keys itself
    event.preventDefault();
    step(direction, event);
  }
  events.addEventListener("keydown", listener, { signal });
}

/**
 * Stepping through a model's iterations, for the pages that have no debugger.
 * @param {import("../state/lab.js").Lab} lab
 * @param {() => import("../maths/trace.js").Trace | null} latest
 */
export function iterationStepper(lab, latest) {
  const { view, update, watch } = lab.store;
  const { t } = lab.text;
  const last = lab.model.iterations - 1;
  const iteration = () => Math.min(view.iteration ?? last, last);
  /** The line too, so that the routing page opens on what is shown here. @param {number} k */
  function stepTo(k) {
    const trace = latest();
    return { iteration: clamp(k, 0, last), line: trace && outputLine(trace) };
  }

  const play = player(lab, {
    atEnd: () => iteration() === last,
    rewind: () => update(stepTo(0)),
    next: () => update(stepTo(iteration() + 1)),
    pace: 1200,
  });
  /** @param {number} direction */
  function step(direction) {
    play.stop();
    update(stepTo(iteration() + direction));
  }
  onArrowKeys(lab, step);
  /** @param {string} name @param {string} arrow @param {number} direction @param {number} end */
  function stepButton(name, arrow, direction, end) {
    const title = t(`home.${name}`);
    const attributes = { testid: `routing-${name}`, "aria-label": title, title };
    return dimWhen(
      lab,
      button(arrow, () => step(direction), attributes),
      () => iteration() === end,
    );
  }
  const label = h("span", { class: "iteration", testid: "iteration" });
  watch(iteration, (k) => fill(label, t("home.iteration", { k: k + 1, r: last + 1 })));
  const controls = [
    stepButton("previous", "←", -1, 0),
    label,
    stepButton("next", "→", 1, last),
    play.element,
  ];
  return { iteration, stepTo, controls };
}
