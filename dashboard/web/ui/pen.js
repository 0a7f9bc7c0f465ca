// @ts-check
// A surface that takes a mouse, a finger or a pen, and shows the ink.

import { clamp } from "../maths/numbers.js";
import { effect } from "../vendor/preact.js";
import { h, useEffect, useLab, useRef } from "./h.js";
import { paint } from "./picture.js";

/**
 * @typedef {import("../state/view.js").Source} Source
 * @typedef {object} PenProps
 * @property {() => Source} ink  What is on the surface. It is painted whenever it changes.
 * @property {(point: number[]) => boolean} begin  Adds a stroke to the ink, and says whether it did.
 * @property {(strokes: number[][][]) => void} extend  Is given the ink with its last stroke longer.
 * @property {string} label
 * @property {string} [testid]
 * @property {number[]} [span]  The surface's width and height in the strokes' units.
 * @property {number} [pen]  The width of a stroke, in those units.
 * @property {number} [resolution]  The canvas's width in pixels.
 */

const MIN_MOVE = 4;
// "pointermove" waits for the next frame. Where a browser offers it, this kind comes at once.
const MOVE = "onpointerrawupdate" in globalThis ? "onpointerrawupdate" : "onpointermove";

/** @param {PenProps} props */
export function PenCanvas({ ink, begin, extend, label, span = [1000, 1000], ...options }) {
  const { pen = 58, resolution = 560, testid = "draw-canvas" } = options;
  const { isPenDown } = useLab();
  const ref = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  /** Asking for the canvas's place at every move would lay the page out each time. */
  const held = useRef(/** @type {{id: number, box: DOMRect} | null} */ (null));

  useEffect(() => {
    const addInk = inkOn(/** @type {HTMLCanvasElement} */ (ref.current), span, pen);
    return effect(() => addInk(ink()));
  }, []);

  /** @param {PointerEvent} event @param {DOMRect} box */
  const pointOf = ({ clientX, clientY }, { left, top, width, height }) =>
    [(clientX - left) / width, (clientY - top) / height].map((part, axis) =>
      Math.round(span[axis] * clamp(part, 0, 1)),
    );

  /** @param {PointerEvent & {target: HTMLElement}} event */
  function onpointerdown(event) {
    if (event.button !== 0 || held.current) return;
    const box = event.target.getBoundingClientRect();
    isPenDown.value = true;
    isPenDown.value = begin(pointOf(event, box));
    if (!isPenDown.value) return;
    held.current = { id: event.pointerId, box };
    event.target.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  function onmove(event) {
    const strokes = ink().strokes ?? [];
    const last = strokes.at(-1);
    if (event.pointerId !== held.current?.id || !last) return;
    const [stroke, moves] = [[...last], event.getCoalescedEvents?.() ?? []];
    for (const move of moves.length ? moves : [event]) {
      const [[x, y], [lastX, lastY]] = [pointOf(move, held.current.box), stroke[stroke.length - 1]];
      if (Math.hypot(x - lastX, y - lastY) >= MIN_MOVE) stroke.push([x, y]);
    }
    if (stroke.length > last.length) extend(strokes.with(-1, stroke));
  }

  /** @param {PointerEvent} event */
  function onlostpointercapture({ pointerId }) {
    if (pointerId !== held.current?.id) return;
    held.current = null;
    isPenDown.value = false;
  }

  const size = { width: resolution, height: Math.round((resolution * span[1]) / span[0]) };
  const listeners = { onpointerdown, [MOVE]: onmove, onlostpointercapture };
  const role = { role: "img", "aria-label": label, testid };
  return h("canvas", { ref, class: "ink", ...size, ...role, ...listeners });
}

/** A function that paints ink. Where strokes have only been added to, it paints only what is new.
 * @param {HTMLCanvasElement} canvas @param {number[]} span @param {number} lineWidth */
function inkOn(canvas, [width, height], lineWidth) {
  // This keeps it off the GPU, where WebKitGTK may never show what was drawn as a page opened.
  const options = { willReadFrequently: true };
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", options));
  pen.setTransform(canvas.width / width, 0, 0, canvas.width / width, 0, 0);
  Object.assign(pen, { lineWidth, lineCap: "round", lineJoin: "round", strokeStyle: "#fff" });
  /** @type {number[][][] | null} */
  let painted = null;

  return (/** @type {Source} */ { pixels, strokes = [] }) => {
    // Points are never changed in place, so a stroke that holds the same last point holds them all.
    const isKept = (/** @type {number[][]} */ old, /** @type {number} */ n) =>
      strokes[n]?.[old.length - 1] === old.at(-1);
    const before = !pixels && painted?.every(isKept) ? painted : null;
    if (!before) pen.clearRect(0, 0, width, height);
    if (pixels) pen.drawImage(paint(document.createElement("canvas"), pixels), 0, 0, width, height);
    pen.beginPath();
    for (const [n, stroke] of strokes.entries()) {
      const done = before?.[n]?.length ?? 0;
      if (done === stroke.length) continue;
      const fresh = stroke.slice(Math.max(done - 1, 0));
      pen.moveTo(fresh[0][0] - 0.1, fresh[0][1]); // a line of no length would leave no dot
      for (const [x, y] of fresh) pen.lineTo(x, y);
    }
    pen.stroke();
    painted = pixels ? null : strokes;
  };
}
