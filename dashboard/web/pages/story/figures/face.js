// @ts-check
// Three parts vote for a face.

import { fixed, percent, signed } from "../../../maths/format.js";
import { apply, matrixOf } from "../../../maths/toys/matrices.js";
import { JUMBLED, SCRAMBLED, WHOLES } from "../../../maths/toys/shapes.js";
import { faceVotes, mostInAgreement } from "../../../maths/toys/votes.js";
import { knob, setAll } from "../../../state/knobs.js";
import { tint } from "../../../ui/colours.js";
import { button, gauge, KnobSlider } from "../../../ui/controls.js";
import { h, note, row, useFollow, useLab } from "../../../ui/h.js";
import { numberTable } from "../../../ui/table.js";
import { caption, path, placed, Stage } from "../../../views/plane/stage.js";
import { beside, ClickerTurns, formula, verdict } from "./layout.js";
import { draggablePart, drawnParts, leverOf, OUTLINES, partsOf, posesOf } from "./parts.js";

const REACH = 28;
/** @type {Record<string, Record<string, number[]>>} */
const PRESETS = {
  face: WHOLES.face,
  misplaced: { ...WHOLES.face, nose: [16, -14, 40] },
  turned: { eyes: [-5, 5, 45], nose: [0, 0, 45], mouth: [6, -6, 45] },
  scrambled: SCRAMBLED,
  boat: WHOLES.boat,
};
const ARRANGEMENTS = { face: WHOLES.face, turned: PRESETS.turned, scrambled: JUMBLED };
const ONE_ASTRAY = { eyes: [-10, 9, 0], nose: [14, -3, -20], mouth: [-10, -6, 0] };
const NAMED_AT = [22.5, -21, -18]; // above or below each vote, and apart even where they agree

/** @param {import("./parts.js").Part[]} parts @param {Record<string, number[]>} poses */
const arrange = (parts, poses) =>
  setAll(
    parts.flatMap(({ knobs }) => knobs),
    Object.values(poses).flat(),
  );

/** Where each part expects the face, and how many of them agree.
 * @param {Record<string, number[]>} poses */
function votesOf(poses) {
  const expected = faceVotes(poses).predictions.map(([face]) => face);
  // Each is drawn at its own size, or votes that agree would hide one another.
  const outlines = Object.keys(poses).map((name, i) =>
    path(`ballot ${name}`, OUTLINES.face, {
      transform: `${placed(expected[i])} scale(${1.07 - 0.07 * i})`,
    }),
  );
  const n = mostInAgreement(expected);
  return {
    expected,
    outlines,
    isFace: n === expected.length,
    key: n > 1 ? "face.agreeing" : "face.scattered",
    n,
  };
}

export function FaceVotes() {
  const lab = useLab();
  const { t } = lab;
  const parts = partsOf(lab, "votes", ONE_ASTRAY);
  const { expected, outlines, isFace, key, n } = votesOf(posesOf(parts));
  const names = parts.map(({ name, title }, i) => {
    const [place] = apply(matrixOf(expected[i]), [[0, NAMED_AT[i]]]);
    return caption(REACH, place, t("face.vote_of", { part: title }), `voter-name passive ${name}`);
  });
  const cases = Object.entries(ARRANGEMENTS).map(([name, poses]) => {
    const [label, votes] = [t(`face.presets.${name}`), votesOf(poses)];
    const picture = h(Stage, { label, reach: REACH }, votes.outlines, drawnParts(poses));
    const words = `${votes.isFace ? "✓" : "✕"} ${label}`;
    return button([picture, words], () => arrange(parts, poses), {
      class: "thumb",
      testid: `arrange-${name}`,
    });
  });
  const handles = [
    parts.map((part) => draggablePart(part)),
    parts.map((part) => leverOf(lab, part)),
  ];
  return beside(
    h(Stage, { label: t("face.stage"), reach: REACH }, outlines, names, handles),
    verdict(t(key, { n }), isFace),
    h("div", { class: "arrangements" }, cases),
  );
}

/** A face and a boat compete for the same three parts. */
export function FaceRouting() {
  const lab = useLab();
  const { t, rich } = lab;
  const [parts, wholes] = [partsOf(lab, "face"), Object.keys(WHOLES)];
  const iterations = knob(lab, "face.iterations", 3, 1, 6);
  const { predictions, votes } = faceVotes(posesOf(parts));
  const trace = useFollow(() => ({ votes, iterations: iterations.get() }), lab.backend.route);
  if (!trace) return null;
  const [b, c, lengths] = [trace.b, trace.c, trace.lengths].map(
    (each) => /** @type {any[]} */ (each[trace.last]),
  );

  const outlines = parts.map((_, i) =>
    wholes.map((whole, j) => {
      const look = {
        transform: placed(predictions[i][j]),
        style: `--width:${6 * c[i][j]}`,
        opacity: c[i][j] ** 1.5,
      };
      return path(`wire ${j ? "rival" : "whole"}`, OUTLINES[whole], look);
    }),
  );
  // A part fades as its say in the longer capsule falls below that of the others.
  const shares = parts.map((_, i) => trace.share([i], trace.winner));
  const handles = parts.map((part, i) => draggablePart(part, shares[i] / Math.max(...shares)));

  /** @param {import("../../../ui/h.js").Children} name @param {number} level @param {string} words @param {string} testid */
  const meter = (name, level, words, testid) => ({
    name,
    cells: [gauge(level), h("b", { testid }, words)],
  });
  const meters = [
    ...parts.map(({ name, title }, i) => {
      const say = trace.share([i], 0);
      return meter(t("face.say", { part: title }), say, percent(say), `say-${name}`);
    }),
    ...wholes.map((whole, j) =>
      meter(
        rich("face.length", { whole: t(`face.wholes.${whole}`) }),
        lengths[j],
        fixed(lengths[j]),
        `length-${whole}`,
      ),
    ),
  ];
  const head = wholes.flatMap((whole) =>
    ["b", "c"].map((key) => rich(`face.${key}`, { whole: t(`face.wholes.${whole}`) })),
  );
  const rows = parts.map(({ name, title }, i) => ({
    name: title,
    cells: wholes.flatMap((whole, j) => [
      signed(b[i][j]),
      h(
        "span",
        { style: tint(lab.colours, 2 * c[i][j] - 1), testid: `c-${name}-${whole}` },
        fixed(c[i][j]),
      ),
    ]),
  }));
  const presets = Object.entries(PRESETS).map(([name, poses]) =>
    button(t(`face.presets.${name}`), () => arrange(parts, poses), { testid: `preset-${name}` }),
  );
  const [eyes, nose, mouth] = c.map(([toFace]) => fixed(toFace));
  const sum = { eyes, nose, mouth, s: fixed(trace.sLengths[trace.last][0]), v: fixed(lengths[0]) };
  return [
    beside(
      h(
        Stage,
        { label: t("face.stage"), reach: REACH },
        outlines,
        handles,
        parts.map((part) => leverOf(lab, part)),
      ),
      row(presets),
      h(KnobSlider, { knob: iterations, label: rich("face.iterations"), format: String }),
      numberTable([], meters, { class: "meters" }),
      numberTable(["", ...head], rows),
      note(rich("face.hint")),
    ),
    formula(rich("face.formula", sum)),
    lab.alone.value && h(ClickerTurns, { knob: iterations }),
  ];
}
