// @ts-check
// What is drawn over the ink, in the sheet's units: parts, their votes, and the frames of wholes.
// Many marks share one path, so that a reply changes few elements.

import { fixed } from "../../maths/format.js";
import { clamp, range } from "../../maths/numbers.js";
import { angleOf, apply, inverse, SIZE, scaleOf } from "../../maths/scene/poses.js";
import { SPAN } from "../../maths/scene/sheet.js";
import { classes, h } from "../../ui/h.js";
import { colourOf } from "./subject.js";

/**
 * @typedef {import("../../maths/scene/poses.js").Pose} Pose
 * @typedef {import("../../maths/scene/scene.js").Reading} Reading
 * @typedef {import("./subject.js").Scene} Scene
 * @typedef {import("./subject.js").Whole} Whole
 */

// In a whole's own frame, where it is SIZE tall and its top is at negative y.
export const [HALF_WIDTH, HALF_HEIGHT] = [8.4, 12];
const VOTE_LENGTH = 5.5;
const STRONG = 0.25; // a weaker vote is drawn faintly
export const FAINT = 0.4; // of presence. A clean digit has about 0.6
const LONGEST = 12; // letters of a name on the sheet
const LABEL = 21; // how far a name stands from its frame, in the sheet's units

/** @param {Pose} point */
const at = (point) => `${point[0].toFixed(1)} ${point[1].toFixed(1)}`;
/** @param {Pose[]} points */
export const line = (points) => `M${points.map(at).join("L")}h0`;
/** A line that is given in a thing's own frame. @param {Pose} pose @param {number[][]} points */
const lineIn = (pose, points) => line(points.map((point) => apply(pose, point)));
/** @param {string} kind @param {string[]} pieces @param {object} [attributes] */
export const path = (kind, pieces, attributes) =>
  h("path", { class: kind, d: pieces.join(""), ...attributes });

/** @param {Pose} pose */
export const degrees = (pose) => `${fixed(angleOf(pose), 0)}°`;

/** A box with a peak on the side that is up. @param {Pose} pose */
// biome-ignore format: the corners in their order
export const frameOf = (pose, x = HALF_WIDTH, y = HALF_HEIGHT, peak = 1.5) =>
  `${lineIn(pose, [[-x, -y], [-peak, -y], [0, -y - peak], [peak, -y], [x, -y], [x, y], [-x, y]])}Z`;

/** Words that stand upright beyond a point of a thing's frame, and stay on the sheet.
 * @param {string} name @param {Pose} pose @param {number} y  That point, on the thing's up axis. */
function label(name, pose, y, kind = "name") {
  const letters = [...name];
  const words = letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : name;
  const half = 8 * words.replace(/[^ -\u052f]/gu, "mm").length; // a Chinese letter is twice as wide
  const clear = LABEL + (half - 8) * Math.abs(pose[3] / scaleOf(pose));
  const place = apply(pose, [0, y + (Math.sign(y) * clear) / scaleOf(pose)]);
  const [left, top] = [half + 6, 14].map((edge, axis) =>
    clamp(place[axis], 1.3 * edge, SPAN[axis] - 1.3 * edge),
  );
  return h("text", { class: kind, x: left.toFixed(1), y: top.toFixed(1), dy: "0.35em" }, words);
}

/** A vote is a pin: its head is where the whole would be, and it points the way that would be up.
 * @param {{part: Pose, pose: Pose, strength: number}[]} votes */
export function pins(votes) {
  const [strong, weak] = [true, false].map((side) =>
    votes.filter(({ strength }) => strength >= STRONG === side),
  );
  /** @param {{pose: Pose}} vote */
  // biome-ignore format: one short line
  const pin = ({ pose }) => lineIn(pose, [[0, 0], [0, -VOTE_LENGTH]]);
  return [
    path(
      "links",
      votes.map(({ part, pose }) => line([part, pose])),
    ),
    path("pins weak", weak.map(pin)),
    path("pins", strong.map(pin)),
    path(
      "heads",
      votes.map(({ pose }) => line([pose])),
    ),
  ];
}

/** @param {Scene} scene @param {Whole} whole @param {Reading} reading */
export const votesFor = (scene, whole, reading) => whole.parts.map((i) => scene.vote(i, reading));

/** @param {Scene} scene @param {number[]} parts @param {string} kind */
export function dots(scene, parts, kind = "parts") {
  const scale = parts.reduce((all, i) => all + scaleOf(scene.parts[i]) / parts.length, 0);
  const points = parts.map((i) => line([scene.parts[i]]));
  return path(kind, points, { "stroke-width": clamp(1.05 * scale, 4, 11).toFixed(1) });
}

/**
 * Every whole with its parts and their votes, as they are after one step of routing.
 * @param {Scene} scene @param {number} step @param {boolean} isQuiet  Leaves the votes out.
 */
export function wholeMarks(scene, step, isQuiet) {
  const k = Math.min(step, scene.last);
  const all = range(scene.parts.length);
  // At first a part shares itself out evenly, and so belongs to none.
  const taken = scene.written.map((whole) =>
    k ? all.filter((i) => scene.coupling(k, i, whole) > 0.5) : [],
  );
  const groups = scene.written.map((whole, n) => {
    const [reading, twin] = step > k && whole.column >= 0 ? [whole] : whole.alone;
    const look = classes(
      "found",
      whole === scene.chosen && "chosen",
      whole.presence < FAINT && "faint",
    );
    return h(
      "g",
      { class: look, color: colourOf(scene, whole) },
      path("frame", [frameOf(reading.pose)]),
      !isQuiet && pins(votesFor(scene, whole, reading)),
      dots(scene, taken[n]),
      label(reading.name, reading.pose, -HALF_HEIGHT - 1),
      twin && label(twin.name, reading.pose, HALF_HEIGHT, "name twin"),
    );
  });
  const free = all.filter((i) => !taken.some((parts) => parts.includes(i)));
  const astray = !isQuiet && pins(scene.unexplained.map((i) => scene.loudest(i)));
  return [
    h("g", { class: "astray" }, astray),
    dots(scene, free, "parts free"),
    groups,
    step > k && scene.numbers.map(numberMark),
  ];
}

/** An arrow beneath a number, in the direction of reading.
 * @param {import("../../maths/scene/scene.js").Numeral} number */
function numberMark({ pose, wholes, text }) {
  const along = wholes.map((whole) => apply(inverse(pose), whole.pose)[0]);
  const [from, to] = [Math.min(...along) - HALF_WIDTH, Math.max(...along) + HALF_WIDTH];
  const y = 0.76 * SIZE;
  // biome-ignore format: the shaft, and the head
  const arrow = [[[from, y], [to, y]], [[to - 1.6, y - 1], [to, y], [to - 1.6, y + 1]]];
  return h(
    "g",
    { class: "number" },
    path(
      "arrow",
      arrow.map((points) => lineIn(pose, points)),
    ),
    label(text, pose, y),
  );
}

/** The lecture's equation as frames: the part's, W as the way from it, and the vote's.
 * @param {{part: Pose, pose: Pose}} vote */
export function equationMarks({ part, pose }) {
  const middle = [0, 1].map((axis) => (part[axis] + pose[axis]) / 2);
  return h(
    "g",
    { class: "equation-marks", testid: "part-frames" },
    path("of-vote", [frameOf(pose)]),
    path("of-w", [line([part, pose])]),
    path("of-vote heads", [line([pose])]),
    path("of-part", [frameOf(part, 2.2, 2.2, 1.1)]),
    h("text", { class: "of-w", x: middle[0] + 14, y: middle[1], dy: "0.35em" }, "W"),
  );
}
