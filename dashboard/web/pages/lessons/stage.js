// @ts-check
// A square drawing with y pointing up, and things on it to drag.

import { range } from "../../maths/numbers.js";
import { attr, h, svg } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { turn } from "../../state/knobs.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */
/** @typedef {import("../../state/knobs.js").Knob} Knob */

/** @param {number[][][]} lines */
export const pathOf = (lines) => lines.map((line) => `M${line.join("L")}`).join("");

/** @param {number[]} pose  x, y and an angle. */
export const placed = ([x, y, angle]) => `translate(${x} ${y}) rotate(${angle})`;

/** @param {string} label @param {number} reach @param {number} [gridStep] */
export function stage(label, reach, gridStep) {
  const half = gridStep ? Math.floor(reach / gridStep) : -1;
  const rules = range(Math.max(2 * half + 1, 0)).map((n) => (n - half) * (gridStep ?? 0));
  const cross = (/** @type {number} */ at) => `M${at} ${-reach}V${reach}M${-reach} ${at}H${reach}`;
  const layer = svg(
    "g",
    { transform: "scale(1 -1)" },
    svg("path", { class: "grid", d: rules.map(cross).join("") }),
    Boolean(gridStep) && svg("path", { class: "axes", d: cross(0) }),
  );
  const viewBox = `${-reach} ${-reach} ${2 * reach} ${2 * reach}`;
  const drawing = svg("svg", { viewBox, role: "group", "aria-label": label }, layer);
  return { element: h("div", { class: "stage" }, drawing), layer };
}

/**
 * Let the pointer and the arrow keys move two knobs.
 * @template {SVGGraphicsElement} E
 * @param {Lab} lab @param {E} handle @param {string} label @param {Knob[]} knobs
 * @param {number} [gain]  Knob units for each unit of the drawing.
 */
export function draggable(lab, handle, label, [x, y], gain = 1) {
  const knobs = [x, y];
  grabbable(lab, handle, label, x, (from) => {
    const start = [x.get(), y.get()];
    return (to) =>
      turn(lab, knobs, [start[0] + gain * (to.x - from.x), start[1] + gain * (to.y - from.y)]);
  });
  onArrows(handle, (right, up) =>
    turn(lab, knobs, [x.get() + right * x.step, y.get() + up * y.step]),
  );
  lab.store.watch(
    () => knobs.map((each) => fixed(each.get(), 1)).join(", "),
    (text) => attr(handle, { "aria-valuetext": text }),
  );
  return handle;
}

/**
 * Let them turn an angle about a point.
 * @template {SVGGraphicsElement} E
 * @param {Lab} lab @param {E} handle @param {string} label @param {Knob} angle
 * @param {() => number[]} centre
 */
export function turnable(lab, handle, label, angle, centre) {
  const wrapped = (/** @type {number} */ degrees) => ((degrees + 900) % 360) - 180;
  const bearing = (/** @type {DOMPoint} */ { x, y }) =>
    (Math.atan2(y - centre()[1], x - centre()[0]) * 180) / Math.PI;
  grabbable(lab, handle, label, angle, (from) => {
    const start = angle.get() - bearing(from);
    return (to) => angle.set(wrapped(start + bearing(to)));
  });
  onArrows(handle, (right, up) => angle.set(wrapped(angle.get() + 5 * (right + up))));
  return handle;
}

/**
 * @param {Lab} lab @param {SVGGraphicsElement} handle @param {string} label @param {Knob} first
 * @param {(from: DOMPoint) => (to: DOMPoint) => void} grab  Points are in the parent's coordinates.
 */
function grabbable(lab, handle, label, first, grab) {
  handle.classList.add("handle");
  const limits = { "aria-valuemin": first.min, "aria-valuemax": first.max };
  attr(handle, { tabindex: 0, role: "slider", "aria-label": label, testid: first.name, ...limits });
  lab.store.watch(first.get, (value) => attr(handle, { "aria-valuenow": value }));

  /** @param {PointerEvent} event */
  function pointOf({ clientX, clientY }) {
    const parent = /** @type {SVGGraphicsElement} */ (handle.parentNode);
    return new DOMPoint(clientX, clientY).matrixTransform(parent.getScreenCTM()?.inverse());
  }
  /** @type {((to: DOMPoint) => void) | null} */
  let move = null;
  handle.addEventListener("pointerdown", (event) => {
    handle.setPointerCapture(event.pointerId);
    move = grab(pointOf(event));
  });
  handle.addEventListener("pointermove", (event) => move?.(pointOf(event)));
  handle.addEventListener("lostpointercapture", () => {
    move = null;
  });
  // `touch-action` has no effect inside an SVG, and the rest of the stage should still scroll.
  handle.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
}

/** @param {SVGElement} handle @param {(right: number, up: number) => void} nudge */
function onArrows(handle, nudge) {
  handle.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[
      event.key
    ];
    if (!move) return;
    event.preventDefault();
    nudge(move[0], move[1]);
  });
}
