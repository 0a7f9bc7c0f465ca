// @ts-check
// Sliding one digit over another: by two sliders, or by dragging the picture.

import { signed } from "../../maths/format.js";
import { slider } from "../../ui/controls.js";
import { knob } from "../../state/knobs.js";

const REACH = 8; // pixels between the two digits

/** @param {import("../../state/lab.js").Lab} lab
 * @param {string} name @param {HTMLCanvasElement} canvas @param {number[]} initial */
export function slide(lab, name, canvas, initial) {
  const { t } = lab.text;
  const axes = ["x", "y"].map((axis, k) => ({
    axis,
    ...knob(lab, `claims.${name}.${axis}`, initial[k], -REACH, REACH),
  }));
  const sliders = axes.map(({ axis, ...control }) => {
    const format = (/** @type {number} */ value) => signed(value, 0);
    const label = t(`claims.slide.${axis}`);
    return slider(lab, { label, ...control, rest: 0, format, testid: `${name}-${axis}` }).element;
  });

  /** @type {{at: number[], from: number[]} | null} */
  let grip = null;
  canvas.classList.add("draggable");
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    grip = { at: [event.clientX, event.clientY], from: axes.map(({ get }) => get()) };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!grip) return;
    // Each digit goes half the way, so twice the drag keeps the second one under the pointer.
    const scale = (2 * canvas.width) / canvas.getBoundingClientRect().width;
    for (const [k, now] of [event.clientX, event.clientY].entries()) {
      axes[k].set(grip.from[k] + (now - grip.at[k]) * scale);
    }
  });
  canvas.addEventListener("lostpointercapture", () => {
    grip = null;
  });

  const offset = () => ({ x: axes[0].get(), y: axes[1].get() });
  return { sliders, offset };
}
