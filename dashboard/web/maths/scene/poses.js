// @ts-check
// A pose in the plane, as capsule_core/model/poses/geometry.py writes it: [x, y, a, b] stands for
// the matrix [[a, −b, x], [b, a, y], [0, 0, 1]], with y down. A point is [x, y].

/** @typedef {import("../vectors.js").Vector} Pose */

export const SIZE = 20; // the height of a thing whose pose has scale 1
/** Poses that differ by this much in one of their numbers are at distance 1. */
export const UNITS = [2, 2, 0.35, 0.35];
export const IDENTITY = [0, 0, 1, 0];
export const HALF_TURN = [0, 0, -1, 0];

/** Where a point of a thing's own frame lies. @param {Pose} pose @param {Pose} point */
export const apply = ([x, y, a, b], [p, q]) => [x + a * p - b * q, y + b * p + a * q];

/** The matrix product. A vote is `compose(part, W)`. @param {Pose} pose @param {Pose} relation */
export const compose = ([x, y, a, b], [p, q, c, d]) => [
  x + a * p - b * q,
  y + b * p + a * q,
  a * c - b * d,
  b * c + a * d,
];

/** @param {Pose} pose */
export const inverse = ([x, y, a, b]) =>
  [-a * x - b * y, b * x - a * y, a, -b].map((value) => value / (a * a + b * b));

/** @param {Pose} pose */
export const scaleOf = (pose) => Math.hypot(pose[2], pose[3]);

/** Degrees from upright, anticlockwise on the screen. @param {Pose} pose */
export const angleOf = (pose) => (Math.atan2(-pose[3], pose[2]) * 180) / Math.PI;

/** @param {Pose} place @param {number} angle @param {number} scale */
export function poseAt([x, y], angle, scale) {
  const radians = (angle * Math.PI) / 180;
  return [x, y, scale * Math.cos(radians), -scale * Math.sin(radians)];
}

/** Between two points, or the places of two poses. @param {Pose} one @param {Pose} other */
export const gap = (one, other) => Math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2);

/** 1 where a vote is the pose, and nearly 0 far from it. @param {Pose} vote @param {Pose} pose */
export function closeness(vote, pose, tolerance = 1) {
  const squares = UNITS.reduce((all, unit, d) => all + ((vote[d] - pose[d]) / unit) ** 2, 0);
  return 1 / (1 + squares / (tolerance * scaleOf(pose)) ** 2 / 4) ** 2;
}

/** The 3×3 matrix as the lecture writes it, with y up. @param {Pose} pose */
export const matrixOf = ([x, y, a, b]) => [
  [a, b, x],
  [-b, a, -y],
  [0, 0, 1],
];
