// @ts-check
// A turned digit: what each network reads in yours, how each does on many, and why.

import { isCutOff } from "../../maths/changed-images.js";
import { fixed, percent, signed } from "../../maths/format.js";
import { inked } from "../../state/digit.js";
import { knob } from "../../state/knobs.js";
import { Slider, segments } from "../../ui/controls.js";
import { h, note, row, stack, useFollow, useLab } from "../../ui/h.js";
import { cursor, line, series } from "../../ui/marks.js";
import { captioned, Picture } from "../../ui/picture.js";
import { Plot } from "../../ui/plot.js";
import {
  answersTo,
  best,
  colourOf,
  networkName,
  SideBySide,
  useAnswers,
  useEvidence,
} from "./networks.js";

/**
 * @typedef {import("../../ui/h.js").Lab} Lab
 * @typedef {import("../../state/knobs.js").Knob} Knob
 */

const LEVELS = ["capsule", "vote"];
const EIGHTHS = [0, 45, 90, 135, 180, -135, -90, -45];
const SETTLE = 80; // milliseconds, so that the pen does not wait for eight readings

const degrees = (/** @type {number} */ angle) => `${signed(angle, 0)}°`;
/** @type {(values: number[], label: (value: number) => string) => [number, string][]} */
const ticks = (values, label) => values.map((value) => [value, label(value)]);
const CIRCLE = { range: [-195, 195], ticks: ticks([-180, -90, 0, 90, 180], degrees) };

/** @param {Lab} lab */
export const turnKnob = (lab, initial = 0) => knob(lab, "claims.rotation", initial, -180, 180);

/**
 * The user's digit under one slider, read by "cnn", "capsnet", "poses", "turned_cnn" or others.
 * @param {{kinds: string[], turn?: Knob, alongside?: import("../../backends/calls.js").Change}} props
 */
export function TurnedDigit({ kinds, turn: given, alongside }) {
  const lab = useLab();
  const turn = given ?? turnKnob(lab);
  const change = { ...alongside, rotation: turn.get() };
  /** @param {typeof alongside} [wanted] */
  function shown(wanted) {
    const source = inked(lab);
    return source && { source, change: wanted };
  }
  const [before, now] = [useAnswers(kinds, shown), useAnswers(kinds, () => shown(change))];
  const slider = h(Slider, {
    ...{ min: turn.min, max: turn.max, step: turn.step, set: turn.set, value: change.rotation },
    label: lab.t("claims.transformations.sliders.rotation"),
    readout: degrees(change.rotation),
    testid: "claim-rotation",
  });
  const warning = before && isCutOff(before.image, change) && lab.t("claims.cut_off");
  const picture = h(
    "div",
    { class: "decoded" },
    h(Picture, { image: now?.image, label: lab.t("claims.input"), testid: "transformed" }),
    warning && h("span", { class: "short-capsule", role: "status", testid: "cut-off" }, warning),
  );
  return h(
    "div",
    { class: "turned-digit" },
    picture,
    h(SideBySide, { names: kinds, now, before, testid: "transformed" }),
    slider,
  );
}

/** Eight turned copies of the user's digit, with each network's answer. @param {{kinds: string[]}} props */
export function TurnedCopies({ kinds }) {
  const lab = useLab();
  const copies = useFollow(
    () => inked(lab),
    (source) =>
      Promise.all(
        EIGHTHS.map((rotation) => answersTo(lab, kinds, { source, change: { rotation } })),
      ),
    SETTLE,
  );
  /** @param {string} kind */
  function answers(kind) {
    const digits = EIGHTHS.map((_, n) => best(copies?.[n].answers[kind])?.digit ?? "–");
    const cells = digits.map((digit) => {
      const [isKept, look] = [digit === digits[0], { testid: `copy-${kind}` }];
      const mark = copies && h("small", {}, isKept ? "✓" : "✕");
      return h("b", { ...look, class: isKept ? "kept" : "lost" }, digit, mark);
    });
    return [h("h3", {}, networkName(lab, kind)), cells];
  }
  const pictures = EIGHTHS.map((angle, n) => captioned(copies?.[n].image, degrees(angle)));
  return h(
    "div",
    { class: "turned-copies" },
    pictures,
    kinds.map(answers),
    note(lab.t("claims.as_drawn")),
  );
}

/** On test digits. A dotted line marks the user's own turn. @param {{kinds: string[], turn?: Knob}} props */
export function AccuracyByAngle({ kinds, turn }) {
  const lab = useLab();
  const [turning, at] = [useEvidence()?.turning, (turn ?? turnKnob(lab)).get()];
  const name = (/** @type {string} */ kind) => lab.t(`claims.networks.${kind}`);
  /** @param {import("../../ui/plot.js").Frame} frame @param {string} kind */
  function curve(frame, kind) {
    const [xs, ys] = [turning.angles, turning.accuracy[kind]];
    const hover = (/** @type {number} */ n) =>
      `${name(kind)}, ${degrees(xs[n])}: ${percent(ys[n], 1)}`;
    return line(lab, frame, { xs, ys, hover, colour: colourOf(lab, kind) });
  }
  /** @type {import("../../ui/plot.js").Figure} */
  const figure = turning && {
    name: "claims.by_angle",
    x: { ...CIRCLE, title: "turn" },
    y: {
      range: [-0.04, 1.05],
      ticks: ticks([0, 0.25, 0.5, 0.75, 1], percent),
      title: "read_correctly",
    },
    rightMargin: 20,
    draw: (frame) => [cursor(lab, frame, at), kinds.map((kind) => curve(frame, kind))],
  };
  return h(
    "div",
    { class: "by-angle" },
    h(Plot, { figure, testid: "by-angle" }),
    h(
      "div",
      { class: "row note" },
      kinds.map((kind) => networkName(lab, kind)),
    ),
  );
}

/** The true turn against the turn that a network's capsules hold, for test digits.
 * @param {{models?: string[], from?: string}} props  `from` is the level to open at. The models
 *   are of "mnist", "parts", "poses" and "cnn", which has no votes. */
export function TurnReadout({ models = ["mnist", "parts", "poses"], from = "capsule" }) {
  const lab = useLab();
  const readouts = useEvidence()?.turning.readouts;
  const chosen = knob(lab, "claims.readout", LEVELS.indexOf(from), 0, LEVELS.length - 1);
  const level = LEVELS[chosen.get()];

  /** @param {string} model @returns {import("../../ui/plot.js").Figure} */
  function scatter(model) {
    const [xs, { error, read: ys }] = [readouts.turns, readouts.models[model][level]];
    const hover = (/** @type {number} */ n) =>
      lab.t("claims.readout.dot", { turn: degrees(xs[n]), read: degrees(ys[n]) });
    return {
      name: "claims.readout",
      values: { name: lab.t(`claims.readout.models.${model}`), error: fixed(error, 0) },
      x: { ...CIRCLE, title: "true_turn" },
      y: { ...CIRCLE, title: "read_turn" },
      rightMargin: 20,
      draw: ({ x, y, box }) => [
        h("rect", {
          ...{ x: box.left, y: box.top },
          width: box.width,
          height: box.height,
          fill: lab.colours.neutral,
        }),
        h("path", { d: `M${x(-180)} ${y(-180)}L${x(180)} ${y(180)}`, stroke: lab.colours.muted }),
        series(
          lab,
          { xs, ys, hover },
          xs.map((/** @type {number} */ turn, /** @type {number} */ n) =>
            h("circle", { cx: x(turn), cy: y(ys[n]), r: 2.5 }),
          ),
          { fill: colourOf(lab, model), "fill-opacity": 0.75 },
        ),
      ],
    };
  }
  const options = LEVELS.map(
    (name, n) => /** @type {const} */ ([n, lab.t(`claims.readout.levels.${name}`)]),
  );
  const label = lab.t("claims.readout.from");
  const plots = models.map((model) =>
    h(Plot, { figure: readouts && scatter(model), testid: `readout-${model}` }),
  );
  return stack(
    h("div", { class: "turn-readouts" }, plots),
    row(label, segments(label, options, chosen.get(), chosen.set, "readout-from")),
    readouts && note(lab.t("claims.readout.hint", { guess: fixed(readouts.guess_error, 0) })),
  );
}
