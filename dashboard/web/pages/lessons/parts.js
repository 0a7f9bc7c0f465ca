// @ts-check
// Eyes, a nose and a mouth to drag about. Three lessons use them.

import { attr, svg } from "../../ui/h.js";
import { paint } from "../../ui/picture.js";
import { knob } from "../../state/knobs.js";
import { PARTS, WHOLES } from "./maths/shapes.js";
import { draggable, pathOf, placed } from "./stage.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

const RANGE = 16; // keeps a whole part inside the picture

/** @param {Lab} lab @param {string} name */
export function part(lab, name, [x, y] = WHOLES.face[name]) {
  const knobs = [
    knob(lab, `${lab.page}.${name}.x`, x, -RANGE, RANGE),
    knob(lab, `${lab.page}.${name}.y`, y, -RANGE, RANGE),
    knob(lab, `${lab.page}.${name}.angle`, 0, -180, 180),
  ];
  const pose = () => knobs.map((each) => each.get());
  const [title, width] = [lab.text.t(`lessons.parts.${name}`), name === "nose" ? 9 : 19];
  const element = svg(
    "g",
    { class: "part" },
    svg("rect", { x: -width / 2, y: -3.8, width, height: 7.6, rx: 2 }),
    svg("path", { d: pathOf(PARTS[name]) }),
  );
  lab.store.watch(pose, (now) => attr(element, { transform: placed(now) }));
  return { name, title, knobs, pose, element: draggable(lab, element, title, knobs) };
}

/** @param {Lab} lab */
export const faceParts = (lab) => Object.keys(PARTS).map((name) => part(lab, name));

/** A detector's response, on which 1 is white. @param {HTMLCanvasElement} canvas @param {number[]} map */
export const paintMap = (canvas, map) =>
  paint(
    canvas,
    Uint8Array.from(map, (value) => 255 * Math.min(value, 1)),
  );
