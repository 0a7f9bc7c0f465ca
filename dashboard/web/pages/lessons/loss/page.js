// @ts-check

import { inked, opening } from "../../../draw/source.js";
import { context } from "../../../shell/context.js";
import { fill, h } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { update } from "../../../shell/store.js";
import { fixed, rich, t } from "../../../shell/text.js";
import { chart } from "../../../widgets/chart.js";
import { button, checkbox, slider } from "../../../widgets/controls.js";
import { captioned } from "../../../widgets/image.js";
import { knob, knobSlider, release, turn } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";

export default function loss() {
  const { names } = context.model;
  const lengths = names.map((_, j) => knob(`loss.length.${j}`, 0, 0, 1, 0.01));
  const marks = names.map((_, j) => knob(`loss.present.${j}`, 0, 0, 1));
  const settings = {
    mPlus: knob("loss.m_plus", 0.9, 0.5, 1, 0.01),
    mMinus: knob("loss.m_minus", 0.1, 0, 0.5, 0.01),
    lam: knob("loss.lambda", 0.5, 0, 1, 0.05),
    alpha: knob("loss.alpha", 0.0005, 0, 0.01, 0.0005),
  };

  /** The network's own values stand wherever the user has chosen none. @type {any} */
  let latest = null;
  const rows = names.map((name, j) => {
    const mark = checkbox(
      name,
      () => Boolean(marks[j].isSet() ? marks[j].get() : latest?.present[j]),
      (on) => marks[j].set(Number(on)),
      { testid: marks[j].name, "aria-label": t("loss.is_present", { name }) },
    );
    const length = slider({
      ...lengths[j],
      get: () => (lengths[j].isSet() ? lengths[j].get() : (latest?.lengths[j] ?? 0)),
      label: t("loss.length_of", { name }),
      testid: lengths[j].name,
    });
    const term = h("span", { class: "readout", testid: `term-${j}` });
    return { term, cells: [mark, length.element, term] };
  });

  const curves = chart("margin-curves");
  const [target, decoded] = [captioned(t("loss.target")), captioned(t("loss.decoded"))];
  const sum = formula();
  const values = () =>
    Object.fromEntries(Object.entries(settings).map(([name, each]) => [name, each.get()]));
  follow(
    "loss",
    () => ({
      source: inked() ?? opening(),
      lengths: lengths.map((each) => (each.isSet() ? each.get() : null)),
      present: marks.map((each) => (each.isSet() ? Boolean(each.get()) : null)),
      ...values(),
    }),
    (reply) => {
      if (!reply) return;
      latest = reply;
      for (const [j, { term }] of rows.entries()) fill(term, fixed(reply.terms[j], 3));
      target.show(reply.image);
      decoded.show(reply.decoded);
      fill(sum, formulas(reply, values()));
      update();
      return curves.show(reply.figure);
    },
  );

  const all = [...lengths, ...marks];
  const twoPresent = names.map((_, j) => Number(j === 0 || j === names.length - 1));
  const presets = h(
    "div",
    { class: "row" },
    button(t("loss.own"), () => release([...all, ...Object.values(settings)]), {
      testid: "preset-own",
    }),
    button(t("loss.two"), () => turn(all, [...twoPresent.map((on) => 0.95 * on), ...twoPresent]), {
      testid: "preset-two",
    }),
  );
  const heads = ["present", "length", "term"].map((key) =>
    h("h3", {}, rich(`loss.columns.${key}`)),
  );
  const dials = Object.entries(settings).map(([name, each]) =>
    knobSlider(each, rich(`loss.settings.${name}`), (value) =>
      fixed(value, name === "alpha" ? 4 : 2),
    ),
  );
  return lesson([
    h(
      "div",
      { class: "halves" },
      h(
        "div",
        { class: "stack" },
        h(
          "div",
          { class: "classes" },
          heads,
          rows.flatMap(({ cells }) => cells),
        ),
        presets,
        h("div", { class: "decoded small" }, target.element, decoded.element),
      ),
      h("div", { class: "stack" }, curves.element, h("div", { class: "dials" }, dials)),
    ),
    sum,
  ]);
}

/** @param {any} reply @param {Record<string, number>} settings */
function formulas(reply, { mPlus, mMinus, lam, alpha }) {
  const count = reply.present.filter(Boolean).length;
  const values = {
    m_plus: fixed(mPlus),
    m_minus: fixed(mMinus),
    lam: fixed(lam),
    alpha: fixed(alpha, 4),
    margin: fixed(reply.margin, 3),
    reconstruction: fixed(reply.reconstruction, 1),
    total: fixed(reply.total, 3),
    entropy: reply.crossEntropy === null ? "∞" : fixed(reply.crossEntropy, 3), // JSON has no infinity
    floor: fixed(reply.floor ?? 0, 3),
    n: count,
  };
  const lines = ["margin", "total", ["none", "one"][count] ?? "many"];
  return lines.map((key, n) =>
    h("p", { testid: `loss-line-${n}` }, rich(`loss.formula.${key}`, values)),
  );
}
