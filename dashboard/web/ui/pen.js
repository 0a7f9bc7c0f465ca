// @ts-check
// The surface that takes a mouse, a finger or a pen.

import { clamp } from "../maths/numbers.js";
import { h } from "./h.js";
import { same } from "../maths/same.js";
import { MAX_POINTS } from "../state/view.js";
import { picture } from "./picture.js";
import { inked, replace, source } from "../state/digit.js";

const SPAN = 1000; // strokes are stored in thousandths of the canvas
const RESOLUTION = 560;
const PEN = 58;
const MIN_MOVE = 4;
// "pointermove" waits for the next frame. Where a browser offers it, this kind comes at once.
const MOVE = /** @type {"pointermove"} */ (
  "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove"
);

/** @param {import("../state/lab.js").Lab} lab */
export function drawingCanvas(lab) {
  const { view, update, commit, watch } = lab.store;
  const { t } = lab.text;
  const canvas = h("canvas", {
    width: RESOLUTION,
    height: RESOLUTION,
    testid: "draw-canvas",
    role: "img",
    "aria-label": t("draw.canvas"),
  });
  const prompt = h("span", { class: "prompt" }, t("draw.prompt"));
  /** @type {number | null} */
  let pointer = null;

  /** @param {PointerEvent} event */
  function pointOf({ clientX, clientY }) {
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const parts = [(clientX - left) / width, (clientY - top) / height];
    return parts.map((part) => Math.round(SPAN * clamp(part, 0, 1)));
  }

  /** @param {number[][][]} strokes */
  function isFull(strokes) {
    const full = strokes.reduce((sum, stroke) => sum + stroke.length, 0) > MAX_POINTS;
    if (full) lab.notify(t("draw.full", { n: MAX_POINTS }));
    return full;
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointer !== null) return;
    // The first stroke on a sample, a picture or the pinned digit starts a new digit.
    const before = same(view.pinned, source(lab)) ? [] : (source(lab).strokes ?? []);
    const strokes = [...before, [pointOf(event)]];
    if (isFull(strokes)) return;
    pointer = event.pointerId;
    canvas.setPointerCapture(pointer);
    view.drawing = true; // with the commit below, but not among what Undo puts back
    // The offsets are named so that Undo restores them, should this stroke change the answer.
    if (before.length) commit({ source: { strokes }, offsets: view.offsets, named: view.named });
    else replace(lab, { strokes });
  });

  canvas.addEventListener(MOVE, (event) => {
    const strokes = [...(source(lab).strokes ?? [])];
    const last = strokes.pop();
    if (event.pointerId !== pointer || !last) return;
    const stroke = [...last];
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const [x, y] of (moves.length ? moves : [event]).map(pointOf)) {
      const [lastX, lastY] = stroke[stroke.length - 1];
      if (Math.hypot(x - lastX, y - lastY) >= MIN_MOVE) stroke.push([x, y]);
    }
    strokes.push(stroke);
    if (stroke.length > last.length && !isFull(strokes)) update({ source: { strokes } });
  });

  canvas.addEventListener("lostpointercapture", (event) => {
    if (event.pointerId !== pointer) return;
    pointer = null;
    update({ drawing: false });
  });

  watch(
    () => source(lab),
    (digit) => {
      prompt.hidden = Boolean(inked(lab));
      render(canvas, digit);
    },
  );
  return h("div", { class: "paper" }, canvas, prompt);
}

/** @param {HTMLCanvasElement} canvas @param {import("../state/view.js").Source} digit */
function render(canvas, { pixels, strokes = [] }) {
  // This keeps it off the GPU, where WebKitGTK may never show what was drawn as a page opened.
  const options = { willReadFrequently: true };
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", options));
  pen.setTransform(RESOLUTION / SPAN, 0, 0, RESOLUTION / SPAN, 0, 0);
  pen.clearRect(0, 0, SPAN, SPAN);
  if (pixels) pen.drawImage(picture("", pixels), 0, 0, SPAN, SPAN);
  Object.assign(pen, { lineWidth: PEN, lineCap: "round", lineJoin: "round", strokeStyle: "#fff" });
  pen.beginPath();
  for (const stroke of strokes.filter((each) => each.length)) {
    pen.moveTo(stroke[0][0] - 0.1, stroke[0][1]); // a line of no length would leave no dot
    for (const [x, y] of stroke) pen.lineTo(x, y);
  }
  pen.stroke();
}
