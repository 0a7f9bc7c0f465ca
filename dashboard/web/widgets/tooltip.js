// @ts-check

import { context } from "../shell/context.js";
import { clamp, fill, h } from "../shell/dom.js";

const GAP = 14;
const element = h("div", { class: "tooltip", role: "tooltip", hidden: true, testid: "tooltip" });

/** Beside a point of the screen, and inside the window. @param {number} x @param {number} y
 * @param {...(import("../shell/dom.js").Child | import("../shell/dom.js").Child[])} content */
export function showTooltip(x, y, ...content) {
  context.root.append(fill(element, ...content));
  element.hidden = false;
  const { width, height } = element.getBoundingClientRect();
  const left = x + GAP + width < innerWidth ? x + GAP : x - GAP - width;
  element.style.left = `${clamp(left, 4, innerWidth - width - 4)}px`;
  element.style.top = `${clamp(y + GAP, 4, innerHeight - height - 4)}px`;
}

export function hideTooltip() {
  element.hidden = true;
}
