// @ts-check
// What pooling keeps of a picture, and what it forgets.

import { fixed, signed } from "../../../maths/format.js";
import { asImage, detect, REACH, THRESHOLD } from "../../../maths/toys/pooling.js";
import { JUMBLED, partsAt, SCRAMBLED } from "../../../maths/toys/shapes.js";
import { knob, release, setAll } from "../../../state/knobs.js";
import { button, KnobSlider } from "../../../ui/controls.js";
import { across, h, note, row, stack, useLab } from "../../../ui/h.js";
import { PageLink } from "../../../ui/page-link.js";
import { Picture } from "../../../ui/picture.js";
import { Stage } from "../../../views/plane/stage.js";
import { beside, formula, inDegrees, verdict } from "./layout.js";
import { draggablePart, partsOf, posesOf } from "./parts.js";

/** The parts on their stage, and what a network that pools makes of them.
 * @param {import("../../../state/lab.js").Lab} lab @param {import("./parts.js").Part[]} parts */
function pooledFace({ t, rich }, parts, angle = 0) {
  const found = detect(partsAt([0, 0, angle], posesOf(parts)));
  const maxima = found.map(({ pooled }) => pooled);
  const isFace = Math.min(...maxima) >= THRESHOLD; // a face needs all of its parts
  const head = h("ellipse", { class: "guide", rx: 14, ry: 17 });
  const face = h(
    "g",
    { transform: `rotate(${angle})` },
    head,
    parts.map((part) => draggablePart(part)),
  );
  const detectors = parts.map(({ name, title }, n) => {
    const [[x, y], label] = [found[n].peak, t("pooling.map", { part: title })];
    const frame = { viewBox: `${-REACH} ${-REACH} ${2 * REACH} ${2 * REACH}`, "aria-hidden": true };
    const ring = h("svg", frame, h("circle", { cx: x, cy: -y, r: 4 }));
    const value = h("b", { testid: `pooled-${name}` }, fixed(maxima[n]));
    return h(
      "figure",
      { class: `detector ${name}` },
      h("b", {}, title),
      h("div", { class: "map" }, h(Picture, { image: asImage(found[n].map), label }), ring),
      h("figcaption", {}, rich("pooling.pooled", { value })),
    );
  });
  const stage = h(Stage, { label: t("pooling.stage"), reach: REACH }, face);
  const results = [
    h("h3", {}, t("pooling.detectors")),
    h("div", { class: "detectors" }, detectors),
    verdict(t(isFace ? "pooling.face" : "pooling.no_face"), isFace),
  ];
  return { stage, results, maxima, isFace };
}

export function Jumble() {
  const lab = useLab();
  const { stage, results } = pooledFace(lab, partsOf(lab, "jumble", JUMBLED));
  return beside(stage, results);
}

export function TurnedFace() {
  const lab = useLab();
  const { t, rich } = lab;
  const [parts, angle] = [partsOf(lab, "pooling"), knob(lab, "pooling.turn", 0, -180, 180, 5)];
  const knobs = [...parts.flatMap((part) => part.knobs), angle];
  const { stage, results, maxima, isFace } = pooledFace(lab, parts, angle.get());
  const scramble = () => setAll(knobs, [...Object.values(SCRAMBLED).flat(), 0]);
  const values = {
    pooled: maxima.map((each) => fixed(each)).join(", "),
    score: fixed(Math.min(...maxima)),
    bar: `${isFace ? "≥" : "<"} ${fixed(THRESHOLD)}`,
  };
  const controls = [
    h(KnobSlider, { knob: angle, label: t("pooling.turn"), format: inDegrees }),
    row(
      button(t("face.presets.face"), () => release(lab, knobs), { testid: "preset-face" }),
      button(t("face.presets.scrambled"), scramble, { testid: "preset-scrambled" }),
    ),
  ];
  return [
    beside(stage, results, controls, note(t("pooling.detectors_hint"))),
    formula(rich("pooling.formula", values)),
  ];
}

/** A feature map follows its input, and that map's maximum does not. */
export function Equivariance() {
  const lab = useLab();
  const { t, rich } = lab;
  const [nose] = partsOf(lab, "equivariance", { nose: [-8, 6, 0] });
  const [, { map, peak, pooled }] = detect({ nose: nose.pose }); // the second filter is the nose's
  const point = (/** @type {number[]} */ [x, y]) => `(${signed(x, 0)},\u00a0${signed(y, 0)})`;
  const values = { at: point(nose.pose), peak: point(peak), value: fixed(pooled) };
  const bar = { x: -0.25, y: -0.8, width: 0.5, height: 1.6 };
  const level = h("rect", { class: "level", ...bar, height: bar.height * pooled });
  /** @param {string} title @param {import("../../../ui/h.js").Children} picture @param {string} testid */
  const column = (title, picture, testid) =>
    stack(h("h3", {}, title), picture, h("p", { testid }, rich(`equivariance.${testid}`, values)));
  const [input, response, maximum] = ["input", "equivariant", "invariant"].map((key) =>
    t(`equivariance.${key}`),
  );
  const onward = { to: "pose", carrying: () => ({ poseTab: "equivariance" }) };
  return [
    across(
      column(
        input,
        h(Stage, { label: input, reach: REACH, grid: 8 }, draggablePart(nose)),
        "moved",
      ),
      column(response, h(Picture, { image: asImage(map), label: response }), "peak"),
      column(maximum, h(Stage, { label: maximum, reach: 1 }, level), "pooled"),
    ),
    formula(
      ["equivariant", "invariant"].map((law) =>
        h("p", {}, rich(`equivariance.law_${law}`, values)),
      ),
    ),
    h("p", {}, h(PageLink, onward, t("equivariance.to_pose"))),
  ];
}
