// @ts-check

import { clamp } from "../maths/numbers.js";
import { attr, h, patch } from "./h.js";

/** @typedef {import("./h.js").Child | import("./h.js").Child[]} Content */

const GAP = 14;

/** @param {HTMLElement} root @param {AbortSignal} signal */
export function createTooltip(root, signal) {
  const element = h("div", { class: "tooltip", role: "tooltip", hidden: true, testid: "tooltip" });
  element.popover = "manual"; // in the top layer, or a notebook's panels would shift and clip it

  /** Beside a point of the screen, and inside the window.
   * @param {number} x @param {number} y @param {Content} content */
  function show(x, y, content) {
    if (!element.isConnected) root.append(element);
    patch(element, content);
    element.hidden = false;
    element.showPopover();
    const { width, height } = element.getBoundingClientRect();
    const left = x + GAP + width < innerWidth ? x + GAP : x - GAP - width;
    element.style.left = `${clamp(left, 4, innerWidth - width - 4)}px`;
    element.style.top = `${clamp(y + GAP, 4, innerHeight - height - 4)}px`;
  }

  function hide() {
    element.hidden = true;
  }

  /** @template {Element} E @param {E} target @param {(event: Event) => Content} content */
  function explain(target, content) {
    const here = (/** @type {PointerEvent} */ event) =>
      show(event.clientX, event.clientY, content(event));
    return attr(target, { onpointermove: here, onpointerdown: here, onmouseleave: hide });
  }

  // A finger never hovers away. Its tooltip goes with the next touch, or when a swipe scrolls.
  for (const kind of ["pointerdown", "pointercancel", "scroll"])
    addEventListener(kind, hide, { capture: true, signal });
  return { show, hide, explain };
}
