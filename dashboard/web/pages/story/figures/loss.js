// @ts-check
// The margin loss and the reconstruction loss, for lengths that the user chooses.

import { fixed } from "../../../maths/format.js";
import { range } from "../../../maths/numbers.js";
import { crossEntropy, marginTerm } from "../../../maths/toys/loss.js";
import { sum } from "../../../maths/vectors.js";
import { knob, release, setAll } from "../../../state/knobs.js";
import { button, checkbox, KnobSlider, Slider } from "../../../ui/controls.js";
import { h, halves, note, row, stack, useLab } from "../../../ui/h.js";
import { line, series } from "../../../ui/marks.js";
import { captioned } from "../../../ui/picture.js";
import { Plot } from "../../../ui/plot.js";
import { formula } from "./layout.js";
import { useLossInput } from "./loss-input.js";

/**
 * @typedef {import("../../../state/knobs.js").Knob} Knob
 * @typedef {import("./loss-input.js").LossInput} LossInput
 */

const PAPER = { mPlus: 0.9, mMinus: 0.1, lam: 0.5, alpha: 0.0005 };
const BLURRED = 0.3; // the decoder was trained on capsules about three times as long

const chosenOf = (/** @type {Knob} */ { isSet, get }) => (isSet() ? get() : null);
/** @param {LossInput} input @param {typeof PAPER} settings */
const termsOf = ({ lengths, present }, settings) =>
  lengths.map((length, j) => marginTerm(length, present.includes(j), settings));

/** @param {{input: LossInput, settings: typeof PAPER}} props */
function Total({ input, settings }) {
  const margin = sum(termsOf(input, settings));
  return useLab().rich("loss.formula.total", {
    ...{
      margin: fixed(margin, 3),
      alpha: fixed(settings.alpha, 4),
      reconstruction: fixed(input.error, 1),
    },
    total: fixed(margin + settings.alpha * input.error, 3),
  });
}

/** One slider, for the capsule of the digit that is there. */
export function TwoLosses() {
  const lab = useLab();
  const { t, model } = lab;
  const length = knob(lab, "loss.answer", 0.6, 0, 1, 0.01);
  const value = length.get();
  const input = useLossInput(
    model.names.map(() => null),
    ({ names, winner }) => names.map((_, j) => (j === winner ? value : null)),
  );
  if (!input) return null;
  const name = model.names[input.present[0]];
  const pictures = [
    captioned(input.image, t("loss.target"), "loss-input"),
    captioned(input.decoded, t("loss.redrawn"), "loss-decoded"),
  ];
  return [
    h(
      "div",
      { class: "two-losses" },
      h(MarginCurves, { input, settings: PAPER }),
      h("div", { class: "stack" }, pictures),
    ),
    h(KnobSlider, { knob: length, label: t("loss.length_of", { name }) }),
    formula(h(Total, { input, settings: PAPER })),
  ];
}

/** Every length, every presence and every setting. */
export function LossWorkbench() {
  const lab = useLab();
  const { t, rich } = lab;
  const { names } = lab.model;
  const lengths = names.map((_, j) => knob(lab, `loss.length.${j}`, 0, 0, 1, 0.01));
  const marks = names.map((_, j) => knob(lab, `loss.present.${j}`, 0, 0, 1));
  const dials = Object.entries({
    mPlus: knob(lab, "loss.m_plus", PAPER.mPlus, 0.5, 1, 0.01),
    mMinus: knob(lab, "loss.m_minus", PAPER.mMinus, 0, 0.5, 0.01),
    lam: knob(lab, "loss.lambda", PAPER.lam, 0, 1, 0.05),
    alpha: knob(lab, "loss.alpha", PAPER.alpha, 0, 0.01, 0.0005),
  });
  const [ticked, chosen] = [
    marks.map(({ isSet, get }) => (isSet() ? get() > 0 : null)),
    lengths.map(chosenOf),
  ];
  const input = useLossInput(ticked, () => chosen);
  if (!input) return null;
  const settings = {
    ...PAPER,
    ...Object.fromEntries(dials.map(([name, { get }]) => [name, get()])),
  };
  const [{ present, alone, reader }, terms] = [input, termsOf(input, settings)];

  const heads = ["present", "length", "term"].map((key) =>
    h("h3", {}, rich(`loss.columns.${key}`)),
  );
  const rows = names.map((name, j) => [
    checkbox(name, ticked[j] ?? present.includes(j), (on) => marks[j].set(Number(on)), {
      testid: marks[j].name,
      "aria-label": t("loss.is_present", { name }),
    }),
    h(Slider, {
      ...{ min: 0, max: 1, value: chosen[j] ?? input.lengths[j], set: lengths[j].set },
      ...{ label: t("loss.length_of", { name }), testid: lengths[j].name },
    }),
    h("span", { class: "readout", testid: `term-${j}` }, fixed(terms[j], 3)),
  ]);
  const all = [...lengths, ...marks];
  const two = names.map((_, j) => Number(j === 0 || j === names.length - 1));
  const presets = row(
    button(t("loss.own"), () => release(lab, [...all, ...dials.map(([, each]) => each)]), {
      testid: "preset-own",
    }),
    button(t("loss.two"), () => setAll(all, [...two.map((on) => 0.95 * on), ...two]), {
      testid: "preset-two",
    }),
  );
  const pictures = [
    captioned(input.image, t("loss.target"), "loss-input"),
    present.map((j, n) =>
      captioned(alone[n], t("loss.decoded", { name: names[j] }), `loss-decoded-${j}`),
    ),
    alone.length !== 1 && captioned(input.decoded, t("loss.together"), "loss-decoded"),
  ];
  const isBlurred = !reader.hasParts && present.some((j) => input.lengths[j] < BLURRED);
  const remark = note(
    input.isMade && t("loss.made", { model: reader.name }),
    " ",
    isBlurred && t("loss.short"),
  );
  const sliders = dials.map(([name, each]) => {
    const format = (/** @type {number} */ value) => fixed(value, name === "alpha" ? 4 : 2);
    return h(KnobSlider, { knob: each, label: rich(`loss.settings.${name}`), format });
  });
  const values = {
    ...Object.fromEntries(dials.map(([name, { get }]) => [name, fixed(get())])),
    ...{
      margin: fixed(sum(terms), 3),
      floor: fixed(Math.log(present.length), 3),
      n: present.length,
    },
    entropy: fixed(crossEntropy(input.lengths, present), 3).replace("Infinity", "∞"),
  };
  const lines = [
    rich("loss.formula.margin", values),
    h(Total, { input, settings }),
    rich(`loss.formula.${["none", "one"][present.length] ?? "many"}`, values),
  ];
  return [
    halves(
      stack(
        h("div", { class: "loss-classes" }, heads, rows),
        presets,
        h("div", { class: "decodings" }, pictures),
        remark,
      ),
      stack(h(MarginCurves, { input, settings }), sliders),
    ),
    formula(lines.map((words, n) => h("p", { testid: `loss-line-${n}` }, words))),
  ];
}

/** @param {{input: LossInput, settings: typeof PAPER}} props */
function MarginCurves({ input, settings }) {
  const lab = useLab();
  const { colours, model, t } = lab;
  const [{ lengths, present }, terms] = [input, termsOf(input, settings)];
  const colourOf = (/** @type {boolean} */ isPresent) =>
    isPresent ? colours.accent : colours.muted;
  const xs = range(41).map((n) => n / 40);
  /** @param {number} j */
  const hover = (j) =>
    t("figures.hover.margin", {
      j: model.names[j],
      length: fixed(lengths[j], 3),
      value: fixed(terms[j], 4),
    });
  /** @type {import("../../../ui/plot.js").Figure} */
  const figure = {
    name: "margin",
    x: { range: [0, 1], title: "length" },
    y: { range: [-0.03, 1], title: "margin" },
    legend: [true, false].map((is) => [colourOf(is), t(is ? "figures.present" : "figures.absent")]),
    draw(frame) {
      const curves = [true, false].map((isPresent) => {
        const ys = xs.map((x) => marginTerm(x, isPresent, settings));
        const curve = { xs, ys, colour: colourOf(isPresent) };
        return line(lab, frame, { ...curve, hover: (n) => fixed(ys[n], 4) }, { dots: false });
      });
      const dots = lengths.map((length, j) => {
        const [x, y, isPresent] = [frame.x(length), frame.y(terms[j]), present.includes(j)];
        // Classes that cost nothing pile up in one corner, where labels could not be read.
        const here = model.names.filter((_, n) => lengths[n] === length && terms[n] === terms[j]);
        const label =
          (isPresent || terms[j] > 0.005) &&
          h("text", { x, y: y - 11, "text-anchor": "middle" }, here.join(" "));
        return h("g", {}, h("circle", { cx: x, cy: y, r: 6, fill: colourOf(isPresent) }), label);
      });
      return [...curves, series(lab, { xs: lengths, ys: terms, hover }, dots)];
    },
  };
  return h(Plot, { figure, testid: "margin-curves" });
}
