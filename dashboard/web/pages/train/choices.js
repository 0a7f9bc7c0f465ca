// @ts-check
// What a user may choose about a run. Choices in training/playground.py sets the limits.

import { h } from "../../ui/h.js";
import { whole } from "../../maths/format.js";
import { checkbox, segments } from "../../ui/controls.js";
import { knob } from "../../state/knobs.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */
/** @typedef {ReturnType<ReturnType<typeof choicesOf>["get"]>} Choices */

const RULES = ["dynamic", "attention", "em"];
const [ITERATIONS, RATES, IMAGES] = [
  [1, 2, 3, 5],
  [0.001, 0.01, 0.1],
  [100, 1000, 15000],
];

/** @param {Lab} lab @param {() => void} changed */
export function choicesOf(lab, changed) {
  const { t, rich } = lab.text;
  const isFixed = Boolean(lab.backend.transport.replaysTraining);
  /** @param {string} name @param {number} initial @param {number} most */
  function number(name, initial, most) {
    const { get, set } = knob(lab, `train.${name}`, initial, 0, most);
    /** @param {number} value */
    function choose(value) {
      if (value === get()) return;
      changed();
      set(value);
    }
    return { get: () => (isFixed ? initial : get()), set: choose };
  }
  /** A knob holds the index. @template T @param {string} name @param {T[]} values @param {T} usual */
  function oneOf(name, values, usual) {
    const { get, set } = number(name, values.indexOf(usual), values.length - 1);
    return {
      values,
      get: () => values[get()],
      set: (/** @type {T} */ x) => set(values.indexOf(x)),
    };
  }
  const rule = oneOf("rule", RULES, "dynamic");
  const iterations = oneOf("iterations", ITERATIONS, 3);
  const rate = oneOf("rate", RATES, 0.01);
  const images = oneOf("images", IMAGES, 15000);
  const reconstructs = oneOf("reconstructs", [false, true], true);
  const draws = oneOf("draws", [false, true], true);
  const seed = number("seed", 0, 9999);
  const hasLoop = () => rule.get() !== "attention";
  const count = () => (hasLoop() ? iterations.get() : 1);

  /** @template T @param {string} name @param {ReturnType<typeof oneOf<T>>} choice
   * @param {(value: T) => string} label */
  function line(name, { values, get, set }, label) {
    const options = values.map((each) => /** @type {[T, string]} */ ([each, label(each)]));
    const control = segments(lab, t(`train.choices.${name}`), options, get, set, `train-${name}`);
    return h("fieldset", {}, h("span", {}, rich(`train.choices.${name}`)), control);
  }
  /** @param {string} name @param {typeof draws} choice */
  const tick = (name, { get, set }) =>
    checkbox(lab, t(`train.choices.${name}`), get, set, { testid: `train-${name}` });

  const loop = line("iterations", { ...iterations, get: count }, String);
  lab.store.watch(hasLoop, (has) => loop.toggleAttribute("disabled", !has));
  const box = h("input", {
    type: "number",
    min: 0,
    max: 9999,
    required: true,
    testid: "train-seed",
  });
  box.addEventListener("change", () => box.reportValidity() && seed.set(box.valueAsNumber));
  lab.store.watch(seed.get, (value) => {
    box.valueAsNumber = value;
  });

  return {
    get: () => ({
      rule: rule.get(),
      iterations: count(),
      rate: rate.get(),
      reconstructs: reconstructs.get(),
      draws: draws.get(),
      images: images.get(),
      seed: seed.get(),
    }),
    element: h(
      "fieldset",
      { class: "choices", disabled: isFixed },
      line("rule", rule, (name) => t(`train.rules.${name}`)),
      loop,
      line("rate", rate, String),
      line("images", images, whole),
      h("div", { class: "row" }, tick("reconstructs", reconstructs), tick("draws", draws)),
      h("label", {}, h("span", {}, t("train.choices.seed")), box),
    ),
  };
}

/** The choices in which a run differs from another, in words.
 * @param {Lab} lab @param {Choices} run @param {Choices} other */
export function differences({ text: { t } }, run, other) {
  /** @param {string | number | boolean} value */
  function words(value) {
    if (typeof value === "boolean") return t(value ? "train.on" : "train.off");
    return typeof value === "number" ? whole(value) : t(`train.rules.${value}`);
  }
  return Object.entries(run)
    .filter(([name, value]) => value !== other[/** @type {keyof Choices} */ (name)])
    .map(([name, value]) => `${t(`train.choices.${name}`)}: ${words(value)}`);
}
