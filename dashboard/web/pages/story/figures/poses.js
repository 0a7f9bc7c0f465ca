// @ts-check
// The pose of a face, its relation to the poses of its parts, and the way from there to pixels.

import { inverseOf, matrixOf } from "../../../maths/toys/matrices.js";
import { asImage, pictureOf, REACH } from "../../../maths/toys/pooling.js";
import { partsAt, WHOLES } from "../../../maths/toys/shapes.js";
import { knob } from "../../../state/knobs.js";
import { KnobSlider } from "../../../ui/controls.js";
import { h, useLab } from "../../../ui/h.js";
import { Picture } from "../../../ui/picture.js";
import { Handle, Lever, path, pathOf, placed, Stage } from "../../../views/plane/stage.js";
import { beside, inDegrees, matrix, productOf } from "./layout.js";
import { drawnParts, OUTLINES, poseMark } from "./parts.js";

/** @param {number[]} pose */
const outline = (pose) => path("wire whole", OUTLINES.face, { transform: placed(pose) });

export function PoseMatrix() {
  const lab = useLab();
  const { t } = lab;
  const knobs = [knob(lab, "posed.x", 18, -20, 20), knob(lab, "posed.y", 12, -20, 20)];
  const angle = knob(lab, "posed.angle", 30, -180, 180);
  const pose = [...knobs, angle].map(({ get }) => get());
  const face = h(
    Handle,
    { knobs, label: t("face.wholes.face"), transform: placed(pose) },
    path("wire", OUTLINES.face),
    h("g", { class: "plain-ink" }, drawnParts(WHOLES.face)),
  );
  const label = t("face.turn", { part: t("face.wholes.face") });
  const lever = h("g", { class: "whole" }, h(Lever, { angle, pose, at: [0, 21], label }));
  const place = path("offset passive", pathOf([[[0, 0], [pose[0], 0], pose.slice(0, 2)]]));
  const key = [
    h("b", { class: "turn" }, t("matrices.turned", { angle: inDegrees(pose[2]) })),
    h("b", { class: "place" }, t("matrices.placed")),
  ];
  return beside(
    h(Stage, { label: t("matrices.stage"), reach: 40, grid: 10 }, face, place, lever),
    matrix("posed", matrixOf(pose), h("p", {}, key), "large"),
  );
}

/** The mouth's pose times W is the face's, in two views of one face. */
export function Relation() {
  const lab = useLab();
  const { t, rich } = lab;
  const angle = knob(lab, "relation.angle", 60, -180, 180, 5);
  const W = inverseOf(WHOLES.face.mouth);
  /** @param {number} turn @param {string} name */
  function view(turn, name) {
    const { face } = partsAt([0, 0, turn], { face: [3, 0, 0] });
    const parts = partsAt(face);
    const picture = h(
      Stage,
      { label: t("matrices.stage"), reach: 22 },
      h("g", { class: "plain-ink", opacity: 0.35 }, drawnParts({ eyes: parts.eyes })),
      outline(face),
      drawnParts({ mouth: parts.mouth }),
      [poseMark(face, "whole"), poseMark(parts.mouth, "mouth")],
    );
    const equation = productOf(
      matrix(`${name}-part`, matrixOf(parts.mouth), t("matrices.of_mouth"), "mouth"),
      "×",
      matrix(`${name}-W`, W, h("span", {}, rich("matrices.symbols.W")), "constant"),
      "=",
      matrix(`${name}-whole`, matrixOf(face), t("matrices.of_face"), "whole"),
    );
    return h("div", { class: "viewpoint" }, picture, equation);
  }
  const slider = h(KnobSlider, { knob: angle, label: t("matrices.viewpoint"), format: inDegrees });
  return [view(0, "upright"), view(angle.get(), "turned"), slider];
}

export function InverseGraphics() {
  const lab = useLab();
  const { t } = lab;
  const angle = knob(lab, "graphics.angle", -25, -180, 180, 5);
  const face = [0, 0, angle.get()];
  const parts = partsAt(face);
  const marks = Object.entries(parts).map(([name, pose]) => poseMark(pose, name, 5));
  const [ofWhole, ofParts, pixels] = ["whole", "parts", "pixels"].map((key) =>
    t(`matrices.graphics.${key}`),
  );
  const faint = h("g", { opacity: 0.25 }, drawnParts(parts));
  const pictures = Object.entries({
    [ofWhole]: h(
      Stage,
      { label: ofWhole, reach: REACH },
      outline(face),
      poseMark(face, "whole", 9),
    ),
    [ofParts]: h(Stage, { label: ofParts, reach: REACH }, faint, marks),
    [pixels]: h(Picture, { image: asImage(pictureOf(parts)), label: pixels }),
  }).map(([title, picture]) => h("figure", {}, picture, h("figcaption", {}, title)));
  /** @param {string} way @param {string} d */
  const arrow = (way, d) =>
    h(
      "div",
      { class: `way ${way}` },
      h("b", {}, t(`matrices.graphics.${way}`)),
      h("svg", { viewBox: "0 0 600 14", "aria-hidden": true }, path("", `M2 7H598${d}`)),
    );
  return h(
    "div",
    { class: "graphics" },
    arrow("drawing", "M588 2l10 5l-10 5"),
    pictures,
    arrow("seeing", "M12 2l-10 5l10 5"),
    h(KnobSlider, { knob: angle, label: t("pooling.turn"), format: inDegrees }),
  );
}
