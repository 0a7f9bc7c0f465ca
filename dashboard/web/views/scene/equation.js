// @ts-check
// The lecture's equation for one part, with the network's numbers: its pose times W is its vote.

import { fixed } from "../../maths/format.js";
import { compose, gap, inverse, matrixOf, SIZE, scaleOf } from "../../maths/scene/poses.js";
import { MIDDLE } from "../../maths/scene/sheet.js";
import { moved } from "../../maths/scene/strokes.js";
import { highestFirst } from "../../maths/vectors.js";
import { signButton } from "../../ui/controls.js";
import { h, note, row, useLab } from "../../ui/h.js";
import { frameOf, line, path } from "./marks.js";
import { GRID } from "./sheet.js";

/**
 * @typedef {import("./subject.js").Props} Props
 * @typedef {import("../../maths/scene/poses.js").Pose} Pose
 */

const LOOK = 11; // the radius of what a part sees, as in model/poses/parts.py
// The matrices are shown in handier units: squares of the grid from the sheet's middle, and, in a
// thing's own frame, the height of a digit.
const ON_GRID = [-MIDDLE[0] / GRID, -MIDDLE[1] / GRID, 1 / GRID, 0];
const IN_HEIGHTS = [0, 0, SIZE, 0];

/** @param {{part: Pose, W: Pose, pose: Pose}} vote */
export const matricesOf = ({ part, W, pose }) => ({
  part: matrixOf(compose(compose(ON_GRID, part), IN_HEIGHTS)),
  w: matrixOf(compose(compose(inverse(IN_HEIGHTS), W), IN_HEIGHTS)),
  vote: matrixOf(compose(compose(ON_GRID, pose), IN_HEIGHTS)),
});

/** @param {Props} props */
export function Equation({ subject }) {
  const { t, rich, id } = useLab();
  const { scene } = subject;
  const vote = scene?.shownVote;
  if (!vote) return note(t("scenes.votes.none"));
  const matrices = matricesOf(vote);
  /** @param {keyof typeof matrices} kind */
  function matrix(kind) {
    const cell = (/** @type {number} */ value, /** @type {number} */ n) =>
      h("span", {}, fixed(value, n < 6 ? 2 : 0));
    return h(
      "figure",
      { class: `pose-matrix of-${kind}` },
      h("figcaption", {}, rich(`scenes.equation.${kind}`, { name: vote?.name })),
      h("div", { testid: `matrix-${kind}` }, matrices[kind].flat().map(cell)),
    );
  }
  // Ten times as large, for the sake of the marks' rounding.
  const own = compose([0, 0, 10, 0], inverse(vote.part));
  const seen = h(
    "svg",
    { class: "scene-marks look", viewBox: `${-10 * LOOK} ${-10 * LOOK} ${20 * LOOK} ${20 * LOOK}` },
    h("clipPath", { id: `look-${id}` }, h("circle", { r: 10 * LOOK })),
    h("circle", { r: 10 * LOOK }),
    path("ink", moved(scene.strokes, own).map(line), { "clip-path": `url(#look-${id})` }),
    path("of-part", [frameOf([0, 0, 10, 0], 2.2, 2.2, 1.1)]),
  );
  return h(
    "div",
    { class: "pose-equation" },
    h("figure", { class: "pose-matrix" }, h("figcaption", {}, t("scenes.equation.look")), seen),
    h("div", { class: "product" }, matrix("part"), "×", matrix("w"), "=", matrix("vote")),
  );
}

/** The keyboard's way to a part: round the chosen whole, one part at a time. @param {Props} props */
export function PartPicker({ subject: { scene, choose } }) {
  const { t } = useLab();
  /** @param {number} by */
  function step(by) {
    const [whole, vote] = [scene?.chosen, scene?.shownVote];
    if (!scene || !whole || !vote) return;
    const bearing = (/** @type {Pose} */ [x, y]) =>
      by * Math.atan2(y - whole.pose[1], x - whole.pose[0]);
    // The parts are placed afresh after a move, so one that lies close by is this part again.
    const others = whole.parts.filter(
      (i) => gap(scene.parts[i], vote.part) > 2 * scaleOf(vote.part),
    );
    const ahead = (/** @type {number} */ i) =>
      (bearing(scene.parts[i]) - bearing(vote.part) + 2 * Math.PI) % (2 * Math.PI);
    choose(whole, highestFirst(others, (i) => -ahead(i))[0], scene.sheet.held !== null);
  }
  return row(
    signButton("‹", t("scenes.equation.previous"), () => step(-1), { testid: "previous-part" }),
    h("span", { class: "note unsaved" }, t("scenes.equation.another")),
    signButton("›", t("scenes.equation.next"), () => step(1), { testid: "next-part" }),
  );
}
