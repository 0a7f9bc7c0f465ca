// @ts-check
// A scene's two layers as traces, for the tree and the debugger. Compare model/poses/tracing.py.

import { range } from "../numbers.js";
import { Trace } from "../trace.js";
import { highestFirst, norm, scaled } from "../vectors.js";
import { UNITS } from "./poses.js";

/** @typedef {import("./scene.js").Scene} Scene */

export const NONE = "∅"; // the output that takes the voters which nothing explains
const ZERO = [0, 0, 0, 0];

/**
 * @param {Scene} scene @param {"wholes" | "numbers"} layer
 * @param {{rows: number[], poses: import("./poses.js").Pose[], names?: string[]}} voters
 *   Their places in the tensors, and the poses of all that are there.
 * @param {{columns: number[], names: string[], hasNone: boolean}} outputs
 */
function traceOf({ tensors, image, rule }, layer, voters, { columns, names, hasNone }) {
  /** @type {(name: string) => any[]} */
  const routed = (name) => tensors[`${layer}.routed.${name}`];
  const middle = [image.width / 2, image.height / 2, 0, 0];
  /** @param {import("./poses.js").Pose} pose */
  const inUnits = (pose) => UNITS.map((unit, d) => (pose[d] - middle[d]) / unit);
  /** @type {<T>(make: (column: number) => T, none: T) => T[]} */
  const byOutput = (make, none) => [...columns.map(make), ...(hasNone ? [none] : [])];
  /** @param {string} name @param {boolean} [endsWithNone] */
  const byPair = (name, endsWithNone) =>
    routed(name).map((all) =>
      voters.rows.map((i) => byOutput((j) => all[i][j], endsWithNone ? all[i].at(-1) : 0)),
    );
  const s = routed("pose").map((poses) => byOutput((j) => inUnits(poses[j]), ZERO));
  const v = routed("presence").map((presence, k) =>
    s[k].map((pose, n) => scaled(pose, presence[columns[n]] / norm(pose) || 0)),
  );
  const fit = routed("fit")[v.length - 1];
  const bestFit = (/** @type {number} */ n) => Math.max(...fit[voters.rows[n]]);
  return new Trace({
    ...{ rule, layer, image, s, v, windows: null, model: "", findings: [] },
    ...{ b: byPair("b", true), c: byPair("c", true), weight: byPair("weight") },
    names: byOutput((column) => names[columns.indexOf(column)], NONE),
    answers: columns.length,
    inputs: voters.rows.length,
    voterNames: voters.names,
    strongest: highestFirst(range(voters.rows.length), bestFit),
    u: voters.rows.map((i) => inUnits(voters.poses[i])),
    uHat: voters.rows.map((i) => byOutput((j) => inUnits(routed("votes")[i][j]), ZERO)),
    changes: { untrained: false, silenced: [], misled: [] },
  });
}

/** Each whole's parts stand together, and then come the unexplained ones. @param {Scene} scene */
export const partsInOrder = ({ wholes, unexplained }) => [
  ...wholes.flatMap(({ parts }) => parts),
  ...unexplained,
];

/** Parts to wholes. @param {Scene} scene */
export function firstLayer(scene, hasNone = true) {
  const { wholes, tensors } = scene;
  const names = wholes.map(({ alone }) => alone.map(({ name }) => name).join("/"));
  const voters = { rows: partsInOrder(scene), poses: tensors["parts.pose"] };
  return traceOf(scene, "wholes", voters, {
    columns: wholes.map(({ row }) => row),
    names,
    hasNone,
  });
}

/** Wholes to numbers. The scene must have a whole. @param {Scene} scene */
export function secondLayer(scene, hasNone = true) {
  const { wholes, numbers, tensors, last } = scene;
  const voters = {
    rows: wholes.map(({ row }) => row),
    poses: tensors["wholes.routed.pose"][last],
    names: wholes.map(({ name }) => name),
  };
  const [columns, names] = [numbers.map(({ column }) => column), numbers.map(({ text }) => text)];
  return traceOf(scene, "numbers", voters, { columns, names, hasNone });
}
