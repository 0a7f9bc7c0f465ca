// @ts-check

import { range } from "../../../maths/numbers.js";
import { fill, h, svg } from "../../../ui/h.js";
import { follow } from "../../../state/follow.js";
import { fixed } from "../../../maths/format.js";
import { norm, scaled, sum } from "../../../maths/vectors.js";
import { SHORT } from "../../../views/capsule.js";
import { button, checkbox, slider } from "../../../ui/controls.js";
import { captioned } from "../../../ui/picture.js";
import { knob, knobSlider, release, turn } from "../../../state/knobs.js";
import { group, line } from "../../../ui/marks.js";
import { plot } from "../../../ui/plot.js";
import { card, formula, halves, lesson, note, row, stack } from "../frame.js";
import { crossEntropy, marginTerm, overlaid, squaredError } from "../maths/loss.js";
import { lossInput } from "./input.js";

/** @typedef {import("../../../state/lab.js").Lab} Lab */

/** @param {Lab} lab */
export default function loss(lab) {
  const { names } = lab.model;
  const { rich, t } = lab.text;
  const chosen = names.map((_, j) => knob(lab, `loss.length.${j}`, 0, 0, 1, 0.01));
  const marks = names.map((_, j) => knob(lab, `loss.present.${j}`, 0, 0, 1));
  const dials = Object.entries({
    mPlus: knob(lab, "loss.m_plus", 0.9, 0.5, 1, 0.01),
    mMinus: knob(lab, "loss.m_minus", 0.1, 0, 0.5, 0.01),
    lam: knob(lab, "loss.lambda", 0.5, 0, 1, 0.05),
    alpha: knob(lab, "loss.alpha", 0.0005, 0, 0.01, 0.0005),
  });
  const input = lossInput(lab, marks);
  /** The network's own, wherever the user has chosen none. @param {number} j */
  const lengthOf = (j) =>
    chosen[j].isSet() ? chosen[j].get() : (input.trace()?.lengths.at(-1)?.[j] ?? 0);

  const costs = names.map((_, j) => h("span", { class: "readout", testid: `term-${j}` }));
  const rows = names.flatMap((name, j) => [
    checkbox(
      lab,
      name,
      () => input.present().includes(j),
      (on) => marks[j].set(Number(on)),
      {
        testid: marks[j].name,
        "aria-label": t("loss.is_present", { name }),
      },
    ),
    slider(lab, {
      ...chosen[j],
      get: () => lengthOf(j),
      label: t("loss.length_of", { name }),
      testid: chosen[j].name,
    }).element,
    costs[j],
  ]);

  // Each present class is decoded alone, in the network's direction and at the chosen length.
  const [pictures, remark] = [h("div", { class: "decodings" }), note("")];
  /** @param {string} caption @param {string} testid @param {Uint8Array} pixels */
  function shown(caption, testid, pixels) {
    const { element, show } = captioned(caption, testid);
    show(pixels);
    return element;
  }
  const error = follow(
    lab,
    () => {
      const [trace, outputs] = [input.trace(), input.present()];
      const [reader, isMade, lengths] = [input.reader(), input.isMade(), outputs.map(lengthOf)];
      return trace?.image
        ? { image: trace.image, v: trace.v[trace.last], outputs, lengths, reader, isMade }
        : null;
    },
    async ({ image, v, outputs, lengths, reader, isMade }) => {
      const vectors = outputs.map((j, n) => scaled(v[j], lengths[n] / norm(v[j]) || 0));
      const alone = outputs.length
        ? await lab.backend.decode({ vectors, outputs, model: reader.name })
        : [];
      const decoded = overlaid(alone, reader.size);
      fill(
        pictures,
        shown(t("loss.target"), "loss-input", image),
        alone.map((each, n) =>
          shown(t("loss.decoded", { name: names[outputs[n]] }), `loss-decoded-${outputs[n]}`, each),
        ),
        alone.length !== 1 && shown(t("loss.together"), "loss-decoded", decoded),
      );
      const isShort = !reader.hasParts && Math.min(...lengths) < SHORT;
      fill(
        remark,
        isMade && t("loss.made", { model: reader.name }),
        " ",
        isShort && t("loss.short"),
      );
      return squaredError(decoded, image);
    },
  );

  const [curves, lines] = [plot(lab, "margin-curves"), formula()];
  lab.store.watch(
    () => ({
      lengths: names.map((_, j) => lengthOf(j)),
      present: input.present(),
      settings: Object.fromEntries(dials.map(([name, each]) => [name, each.get()])),
      reconstruction: error(),
    }),
    ({ lengths, present, settings, reconstruction }) => {
      if (reconstruction === null) return;
      const terms = lengths.map((length, j) => marginTerm(length, present.includes(j), settings));
      for (const [j, cost] of costs.entries()) fill(cost, fixed(terms[j], 3));
      curves.show(marginCurves(lab, settings, lengths, present, terms));
      const values = {
        ...Object.fromEntries(dials.map(([name, each]) => [name, formatOf(name)(each.get())])),
        margin: fixed(sum(terms), 3),
        reconstruction: fixed(reconstruction, 1),
        total: fixed(sum(terms) + settings.alpha * reconstruction, 3),
        entropy: fixed(crossEntropy(lengths, present), 3).replace("Infinity", "∞"),
        floor: fixed(Math.log(present.length), 3),
        n: present.length,
      };
      const keys = ["margin", "total", ["none", "one"][present.length] ?? "many"];
      fill(
        lines,
        keys.map((key, n) =>
          h("p", { testid: `loss-line-${n}` }, rich(`loss.formula.${key}`, values)),
        ),
      );
    },
  );

  const all = [...chosen, ...marks];
  const two = names.map((_, j) => Number(j === 0 || j === names.length - 1));
  const presets = row(
    button(t("loss.own"), () => release(lab, [...all, ...dials.map(([, each]) => each)]), {
      testid: "preset-own",
    }),
    button(t("loss.two"), () => turn(lab, all, [...two.map((on) => 0.95 * on), ...two]), {
      testid: "preset-two",
    }),
  );
  const heads = ["present", "length", "term"].map((key) =>
    h("h3", {}, rich(`loss.columns.${key}`)),
  );
  const sliders = dials.map(([name, each]) =>
    knobSlider(lab, each, rich(`loss.settings.${name}`), formatOf(name)),
  );
  const left = stack(h("div", { class: "classes" }, heads, rows), presets, pictures, remark);
  const right = stack(curves.element, h("div", { class: "dials" }, sliders));
  return lesson(lab, () => ({ right: "margin" }), card(halves(left, right), lines));
}

/** @type {(setting: string) => (value: number) => string} */
const formatOf = (setting) => (value) => fixed(value, setting === "alpha" ? 4 : 2);

/**
 * @param {Lab} lab @param {Record<string, number>} settings @param {number[]} lengths
 * @param {number[]} present @param {number[]} terms
 * @returns {import("../../../ui/plot.js").Plot}
 */
function marginCurves(lab, settings, lengths, present, terms) {
  const { colours, model, text } = lab;
  const colourOf = (/** @type {boolean} */ isPresent) =>
    isPresent ? colours.accent : colours.muted;
  const xs = range(41).map((n) => n / 40);
  /** @param {number} j */
  const hover = (j) =>
    text.t("figures.hover.margin", {
      j: model.names[j],
      length: fixed(lengths[j], 3),
      value: fixed(terms[j], 4),
    });
  return {
    name: "margin",
    x: { range: [0, 1], title: "length" },
    y: { range: [-0.03, 1], title: "margin" },
    legend: [true, false].map((is) => [
      colourOf(is),
      text.t(is ? "figures.present" : "figures.absent"),
    ]),
    draw(frame) {
      const curves = [true, false].map((isPresent) => {
        const ys = xs.map((x) => marginTerm(x, isPresent, settings));
        return line(
          lab,
          frame,
          { xs, ys, colour: colourOf(isPresent), hover: (n) => fixed(ys[n], 4) },
          { dots: false },
        );
      });
      const dots = lengths.map((length, j) => {
        const [x, y, isPresent] = [frame.x(length), frame.y(terms[j]), present.includes(j)];
        // Classes that cost nothing pile up in one corner, where labels could not be read.
        const here = model.names.filter((_, n) => lengths[n] === length && terms[n] === terms[j]);
        const label =
          (isPresent || terms[j] > 0.005) &&
          svg("text", { x, y: y - 9, "text-anchor": "middle" }, here.join(" "));
        return svg(
          "g",
          {},
          svg("circle", { cx: x, cy: y, r: 5, fill: colourOf(isPresent) }),
          label,
        );
      });
      return [...curves, group(lab, { xs: lengths, ys: terms, hover }, dots)];
    },
  };
}
