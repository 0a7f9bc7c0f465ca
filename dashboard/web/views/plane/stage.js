// @ts-check
// A square drawing with y pointing up, and things on it to drag.

import { fixed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { setAll } from "../../state/knobs.js";
import { classes, h, useRef } from "../../ui/h.js";

/**
 * @typedef {import("../../state/knobs.js").Knob} Knob
 * @typedef {import("../../ui/h.js").Children} Children
 */

const HALF = 200; // Strokes and type are sized for a stage 400 pixels wide, and grow with it.
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {number[][][]} lines */
export const pathOf = (lines) => lines.map((line) => `M${line.join("L")}`).join("");

/** @param {number[]} pose  x, y and an angle. */
export const placed = ([x, y, angle = 0]) => `translate(${x} ${y}) rotate(${angle})`;

/** @param {string} kind @param {string} d @param {import("../../ui/h.js").Attributes} [more] */
export const path = (kind, d, more) => h("path", { class: kind, d, ...more });

/** Words that stand upright. @param {number} reach  The stage's. @param {number[]} place
 * @param {Children} words @param {string} [kind] */
export function caption(reach, [x, y], words, kind) {
  const transform = `translate(${x} ${y}) scale(${reach / HALF} ${-reach / HALF})`;
  return h("text", { class: kind, transform, y: 6 }, words);
}

/** Both axes run from −reach to reach. `grid` is the distance between its rules.
 * @param {{label: string, reach: number, grid?: number, children?: Children}} props */
export function Stage({ label, reach, grid = 0, children }) {
  const cross = (/** @type {number} */ at) => `M${at} ${-reach}V${reach}M${-reach} ${at}H${reach}`;
  const half = Math.floor(reach / grid);
  const rules = grid > 0 && [
    path(
      "rules",
      range(2 * half + 1)
        .map((n) => cross((n - half) * grid))
        .join(""),
    ),
    path("axes", cross(0)),
  ];
  const viewBox = `${-reach} ${-reach} ${2 * reach} ${2 * reach}`;
  return h(
    "svg",
    {
      class: "stage",
      viewBox,
      style: `--px:${reach / HALF}px`,
      role: "group",
      "aria-label": label,
    },
    h("g", { transform: "scale(1 -1)" }, rules, children),
  );
}

/**
 * The pointer and the arrow keys move two knobs, by `gain` for each unit of the drawing.
 * @param {{knobs: Knob[], label: string, gain?: number, class?: string, transform?: string,
 *   style?: string, testid?: string, children?: Children}} props
 */
export function Handle({ knobs: [x, y], label, gain = 1, class: kind, children, ...look }) {
  const now = [x.get(), y.get()];
  const grab = useGrab(
    (from) => (to) =>
      setAll([x, y], [now[0] + gain * (to.x - from.x), now[1] + gain * (to.y - from.y)]),
    (right, up) => setAll([x, y], [x.get() + right * x.step, y.get() + up * y.step]),
  );
  const place = { "aria-valuetext": now.map((each) => fixed(each, 1)).join(", ") };
  return h("g", { ...asSlider(x, label, kind), ...place, ...grab, ...look }, children);
}

/**
 * A dot that turns a pose about its own place. `at` is where it lies in that pose's frame.
 * @param {{angle: Knob, pose: number[], at: number[], label: string}} props
 */
export function Lever({ angle, pose, at: [cx, cy], label }) {
  const turnTo = (/** @type {number} */ degrees) => angle.set(((degrees + 900) % 360) - 180);
  const bearing = (/** @type {DOMPoint} */ { x, y }) =>
    (Math.atan2(y - pose[1], x - pose[0]) * 180) / Math.PI;
  const grab = useGrab(
    (from) => (to) => turnTo(pose[2] + bearing(to) - bearing(from)),
    (right, up) => turnTo(angle.get() + 5 * (right + up)),
  );
  return h(
    "g",
    { ...asSlider(angle, label), ...grab, transform: placed(pose) },
    h("circle", { cx, cy, r: 2.8 }), // unseen, and large enough for a finger
    h("circle", { class: "grip", cx, cy, r: 1.1 }),
  );
}

/** @param {Knob} knob @param {string} label @param {string} [kind] */
const asSlider = ({ name, min, max, get }, label, kind) => ({
  ...{ class: classes("handle", kind), tabindex: 0, role: "slider", testid: name },
  ...{ "aria-label": label, "aria-valuemin": min, "aria-valuemax": max, "aria-valuenow": get() },
});

/**
 * @param {(from: DOMPoint) => (to: DOMPoint) => void} grab  Points are in the parent's coordinates.
 * @param {(right: number, up: number) => void} nudge
 */
function useGrab(grab, nudge) {
  const move = useRef(/** @type {((to: DOMPoint) => void) | null} */ (null));
  /** @param {any} event */
  const pointOf = ({ clientX, clientY, currentTarget: { parentNode } }) =>
    new DOMPoint(clientX, clientY).matrixTransform(parentNode.getScreenCTM().inverse());
  return {
    /** @param {PointerEvent & {currentTarget: Element}} event */
    onpointerdown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      move.current = grab(pointOf(event));
    },
    onpointermove: (/** @type {PointerEvent} */ event) => move.current?.(pointOf(event)),
    onlostpointercapture() {
      move.current = null;
    },
    // `touch-action` has no effect inside an SVG, and the rest of the stage should still scroll.
    ontouchstart: (/** @type {TouchEvent} */ event) => event.preventDefault(),
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      nudge(ARROWS[event.key][0], ARROWS[event.key][1]);
    },
  };
}
