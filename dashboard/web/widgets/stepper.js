// @ts-check
// Playing through steps, and taking them with the arrow keys.

import { attr, fill } from "../shell/dom.js";
import { button } from "./controls.js";

/**
 * A button that plays from here to the end, or from the start if this is the end.
 * @param {import("../shell/lab.js").Lab} lab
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
 * @param {import("../shell/lab.js").Lab} lab
 * @param {(direction: number, event: KeyboardEvent) => void} step */
export function onArrowKeys({ events, signal }, step) {
  /** @param {KeyboardEvent} event */
  function listener(event) {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const taken =
      event.target instanceof Element &&
      event.target.closest("input:not([type=checkbox]), select, dialog");
    if (!direction || taken || event.defaultPrevented || event.altKey || event.metaKey) return;
    event.preventDefault();
    step(direction, event);
  }
  events.addEventListener("keydown", listener, { signal });
}
