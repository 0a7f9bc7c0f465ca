// @ts-check
// Eyes, a nose and a mouth, and the wholes that they make.

import { PARTS, WHOLES } from "../../../maths/toys/shapes.js";
import { knob } from "../../../state/knobs.js";
import { h } from "../../../ui/h.js";
import { Handle, Lever, path, pathOf, placed } from "../../../views/plane/stage.js";

/**
 * @typedef {import("../../../state/lab.js").Lab} Lab
 * @typedef {ReturnType<typeof partsOf>[number]} Part
 */

const RANGE = 16; // keeps a whole part inside the picture

/** Each shows where its whole is, and which way is up. @type {Record<string, string>} */
export const OUTLINES = {
  face: "M0 16A13 16 0 1 1 0.01 16M-3 15.6L0 19L3 15.6",
  boat: "M-11 -1H11L7 -7H-7ZM0 -1V12L9 3H0",
};

/** @param {Lab} lab @param {string} figure  With which the knobs' names begin.
 * @param {Record<string, number[]>} [start] */
export const partsOf = (lab, figure, start = WHOLES.face) =>
  Object.entries(start).map(([name, [x, y, angle]]) => {
    const knobs = [
      knob(lab, `${figure}.${name}.x`, x, -RANGE, RANGE),
      knob(lab, `${figure}.${name}.y`, y, -RANGE, RANGE),
      knob(lab, `${figure}.${name}.angle`, angle, -180, 180),
    ];
    return { name, knobs, title: lab.t(`face.parts.${name}`), pose: knobs.map(({ get }) => get()) };
  });

/** @param {Part[]} parts */
export const posesOf = (parts) => Object.fromEntries(parts.map(({ name, pose }) => [name, pose]));

/** @param {Record<string, number[]>} poses */
export const drawnParts = (poses) =>
  Object.entries(poses).map(([name, pose]) =>
    path(`ink ${name}`, pathOf(PARTS[name]), { transform: placed(pose) }),
  );

/** @param {Part} part @param {number} [say]  It fades as this falls below 1. */
export function draggablePart({ name, title, knobs, pose }, say = 1) {
  const width = name === "nose" ? 9 : 19;
  return h(
    Handle,
    { knobs, label: title, class: name, transform: placed(pose) },
    h("rect", { class: "card-of-part", x: -width / 2, y: -4.2, width, height: 8.4, rx: 2 }),
    path("ink", pathOf(PARTS[name]), { opacity: 0.15 + 0.85 * say }),
  );
}

/** @param {Lab} lab @param {Part} part */
export function leverOf({ t }, { name, title, knobs, pose }) {
  const [at, label] = [[name === "nose" ? 7 : 12, 0], t("face.turn", { part: title })];
  return h("g", { class: name }, h(Lever, { angle: knobs[2], pose, at, label }));
}

/** A pose as a dot at its place, and an arrow for which way is up.
 * @param {number[]} pose @param {string} kind */
export const poseMark = (pose, kind, length = 6) =>
  h(
    "g",
    { class: `pose-mark ${kind}`, transform: placed(pose) },
    path("", `M0 0V${length}m-1.6 -2l1.6 2l1.6 -2`),
    h("circle", { r: 1.1 }),
  );
