// @ts-check
// Two digits laid over each other, each in its own colour, and what a CapsNet makes of them.

import { matchingOrder, overlaid } from "../../maths/changed-images.js";
import { signed } from "../../maths/format.js";
import { base64Of, colourImage, levelAt } from "../../maths/image.js";
import { sum } from "../../maths/vectors.js";
import { knob } from "../../state/knobs.js";
import { rgb } from "../../ui/colours.js";
import { Slider } from "../../ui/controls.js";
import { h, useLab, useRef } from "../../ui/h.js";
import { captioned } from "../../ui/picture.js";

/**
 * @typedef {import("../../ui/h.js").Lab} Lab
 * @typedef {import("../../maths/image.js").Image} Image
 * @typedef {import("../../state/knobs.js").Knob} Knob
 * @typedef {Awaited<ReturnType<typeof readTwo>>} TwoDigits
 */

export const MODEL = "overlap";
export const TRAINED_REACH = 8; // the most pixels between two digits that it has seen
export const INKS = /** @type {const} */ (["negative", "positive"]);

/**
 * The second digit lies x pixels right of the first and y below it. `answer` and `decoded` are the
 * two longest capsules, the first digit's first.
 * @param {Lab} lab @param {import("../../state/view.js").Source[]} sources @param {number[]} offset
 */
export async function readTwo({ backend }, sources, [x, y]) {
  // Each goes half the way, so that both stay where digits lay in training.
  const back = { x: -Math.floor(x / 2), y: -Math.floor(y / 2) };
  const shifts = [back, { x: x + back.x, y: y + back.y }];
  const placed = sources.map((source, k) =>
    backend.transform({ source, changes: [shifts[k]], model: MODEL }),
  );
  const parts = (await Promise.all(placed)).map(({ images }) => images[0]);
  const image = overlaid(parts[0], parts[1]);
  const trace = await backend.trace({ source: { pixels: base64Of(image.data) }, model: MODEL });
  const order = matchingOrder(trace.decoded, parts);
  const [answer, decoded] = [
    order.map((k) => trace.ranked()[k]),
    order.map((k) => trace.decoded[k]),
  ];
  return { parts, image, trace, answer, decoded, lengths: trace.lengths[trace.last] };
}

/** Each layer in its own colour. Light adds up. @param {Lab} lab @param {(Image | null)[]} [layers] */
export function tinted({ setup }, layers) {
  const first = layers?.find(Boolean);
  if (!layers || !first) return null;
  const inks = INKS.map((ink) => rgb(setup.palettes.dark[ink]));
  return colourImage(first.width, first.height, (x, y) => {
    const levels = layers.map((layer) => (layer ? levelAt(layer, x, y) / 255 : 0));
    const light = (/** @type {number} */ channel) => levels.map((at, k) => at * inks[k][channel]);
    return [0, 1, 2].map((channel) => Math.min(sum(light(channel)), 255));
  });
}

/** How far right of the first digit the second lies, and how far below.
 * @param {Lab} lab @param {string} name @param {number[]} initial */
export const offsetKnobs = (lab, name, initial, across = TRAINED_REACH) => [
  knob(lab, `claims.${name}.x`, initial[0], -across, across),
  knob(lab, `claims.${name}.y`, initial[1], -TRAINED_REACH, TRAINED_REACH),
];

/** @param {Lab} lab @param {Knob} knob */
export function offsetSlider({ t }, { name, get, set, min, max, step }) {
  const [, pair, axis] = name.split(".");
  const words = { label: t(`claims.offset.${axis}`), readout: signed(get(), 0) };
  return h(Slider, { ...words, value: get(), set, min, max, step, testid: `${pair}-${axis}` });
}

/** The two digits. Dragging the picture moves one over the other.
 * @param {{parts?: Image[], knobs: Knob[], testid: string}} props */
export function DraggedPair({ parts, knobs, testid }) {
  const lab = useLab();
  const grip = useRef(/** @type {{at: number[], from: number[], scale: number} | null} */ (null));
  const listeners = {
    /** @param {PointerEvent & {currentTarget: HTMLElement}} event */
    onpointerdown({ currentTarget, pointerId, x, y }) {
      currentTarget.setPointerCapture(pointerId);
      // Each digit goes half the way, so twice the drag keeps the second one under the pointer.
      const scale = (2 * (parts?.[0].width ?? 0)) / currentTarget.getBoundingClientRect().width;
      grip.current = { at: [x, y], from: knobs.map(({ get }) => get()), scale };
    },
    /** @param {PointerEvent} event */
    onpointermove({ x, y }) {
      if (!grip.current) return;
      const { at, from, scale } = grip.current;
      for (const [k, now] of [x, y].entries()) knobs[k].set(from[k] + (now - at[k]) * scale);
    },
    onlostpointercapture() {
      grip.current = null;
    },
  };
  const picture = captioned(tinted(lab, parts), lab.t("claims.offset.drag"), testid);
  return h("div", { class: "dragged-pair", ...listeners }, picture);
}
