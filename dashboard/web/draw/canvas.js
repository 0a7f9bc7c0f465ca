// @ts-check
// The surface that takes a mouse, a finger or a pen.

import { context } from "../shell/context.js";
import { clamp, h } from "../shell/dom.js";
import { notify } from "../shell/notices.js";
import { update, watch } from "../shell/store.js";
import { t } from "../shell/text.js";
import { picture } from "../widgets/image.js";
import { amend, inked, replace, source } from "./source.js";

const SPAN = 1000; // strokes are stored in thousandths of the canvas
const RESOLUTION = 560;
const PEN = 58;
const MIN_MOVE = 4;
// "pointermove" waits for the next frame. Where a browser offers it, this kind comes at once.
const MOVE = /** @type {"pointermove"} */ (
  "onpointerrawupdate" in window ? "pointerrawupdate" : "pointermove"
);

export function drawingCanvas() {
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
    const { points } = context.setup.limits;
    const full = strokes.reduce((sum, stroke) => sum + stroke.length, 0) > points;
    if (full) notify(t("draw.full", { n: points }));
    return full;
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || pointer !== null) return;
    // The first stroke on a sample or a picture starts a digit of the user's own.
    const before = source().strokes ?? [];
    const strokes = [...before, [pointOf(event)]];
    if (isFull(strokes)) return;
    pointer = event.pointerId;
    canvas.setPointerCapture(pointer);
    (before.length ? amend : replace)({ strokes });
  });

  canvas.addEventListener(MOVE, (event) => {
    const strokes = [...(source().strokes ?? [])];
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
    if (event.pointerId === pointer) pointer = null;
  });

  watch(source, (digit) => {
    prompt.hidden = Boolean(inked());
    render(canvas, digit);
  });
  return h("div", { class: "paper" }, canvas, prompt);
}

/** @param {HTMLCanvasElement} canvas @param {import("./source.js").Source} digit */
function render(canvas, { pixels, strokes = [] }) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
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
