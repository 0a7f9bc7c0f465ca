// @ts-check
// What the user's input means on every page: where one gesture ends, and the keys that always work.

import { useLab, useListener, useRef } from "../../ui/h.js";
import { step } from "../../ui/steps.js";
import { click } from "./alone.js";

const TYPED_IN = "textarea, input:not([type=checkbox], [type=range])";
const DIRECTIONS = new Map([
  ...["PageUp", "ArrowUp", "ArrowLeft"].map((key) => /** @type {const} */ ([key, -1])),
  ...["PageDown", "ArrowDown", "ArrowRight"].map((key) => /** @type {const} */ ([key, 1])),
]);

/** Tell the store when the user starts to do something else, so that Undo takes back one thing. */
export function useGestures() {
  const { events, store } = useLab();
  const control = useRef(/** @type {EventTarget | null} */ (null));
  /** @param {KeyboardEvent} event */
  function begin({ type, target, repeat, detail }) {
    // A held key, the click that ends a press, and a slider's moves are all more of the same.
    const goesOn = type === "input" ? target === control.current : type === "click" && detail > 0;
    if (goesOn || repeat) return;
    control.current = target;
    store.beginGesture();
  }
  for (const kind of ["pointerdown", "keydown", "click", "input"])
    useListener(events, kind, begin, true);
  useListener(events, "change", () => {
    control.current = null;
  });
}

/** Undo and Redo; the arrows, which step; and a clicker, for slides or a panel shown alone. */
export function useKeys() {
  const lab = useLab();
  /** @param {KeyboardEvent} event @returns {boolean}  Whether it was one of ours. */
  function obey(event) {
    const { key, shiftKey, target } = event;
    const isIn = (/** @type {string} */ kinds) =>
      target instanceof Element && target.closest(kinds);
    if (event.altKey || isIn("dialog")) return false;
    if (event.ctrlKey || event.metaKey) {
      const action = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
      if (!action || isIn(TYPED_IN) || lab.isPenDown.value) return false;
      lab.store[/** @type {"undo"} */ (action)]();
      return true;
    }
    const [direction, steps] = [DIRECTIONS.get(key), lab.steps.value];
    // A slider keeps its arrows, but a clicker must work whatever was touched last.
    const isKept = event.defaultPrevented || isIn("input:not([type=checkbox]), select, [role=tab]");
    if (!direction || (key.startsWith("Arrow") && isKept)) return false;
    const turnsSlides = lab.slides.value && !["ArrowUp", "ArrowDown"].includes(key); // those scroll
    if ((lab.alone.value || turnsSlides) && !shiftKey) click(lab, direction);
    else if (steps && ["ArrowLeft", "ArrowRight"].includes(key))
      step(lab, steps, direction * (shiftKey ? (steps.stride ?? 1) : 1));
    else return false;
    return true;
  }
  useListener(lab.events, "keydown", (event) => {
    if (!obey(event)) return;
    event.preventDefault();
    event.stopPropagation(); // or a notebook would undo its own last change too
  });
}
