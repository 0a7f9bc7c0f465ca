// @ts-check
// What a user may choose about a run. Choices in training/playground.py sets the limits.

import { whole } from "../../maths/format.js";
import { knob } from "../../state/knobs.js";
import { checkbox, segments } from "../../ui/controls.js";
import { h, row, useEffect, useLab, useRef } from "../../ui/h.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {string | number | boolean} Value
 * @typedef {Record<string, Value>} Choices
 */

const LAST_SEED = 9999;

/** What each choice offers, and its default. Its knob holds an index, so links rely on the order.
 * @param {Lab} lab @returns {Record<string, [Value[], Value]>} */
function menuOf({ model }) {
  const rules = Object.keys(model.comparedRules ?? {});
  return {
    rule: [rules, rules[0]],
    iterations: [[1, 2, 3, 5], 3],
    rate: [[0.001, 0.01, 0.1], 0.01],
    reconstructs: [[false, true], true],
    draws: [[false, true], true],
    images: [[100, 1000, 15000], 15000],
  };
}

/** @param {Lab} lab @param {Value} rule */
const loops = ({ model }, rule) => Boolean(model.comparedRules?.[String(rule)].loops);

/** A back end that cannot train has only the default run. @param {Lab} lab @returns {Choices} */
export function choicesOf(lab) {
  /** @param {string} name @param {number} usual @param {number} last */
  const read = (name, usual, last) =>
    lab.can.train ? knob(lab, `train.${name}`, usual, 0, last).get() : usual;
  const entries = Object.entries(menuOf(lab)).map(([name, [values, usual]]) => [
    name,
    values[read(name, values.indexOf(usual), values.length - 1)],
  ]);
  const choices = { ...Object.fromEntries(entries), seed: read("seed", 0, LAST_SEED) };
  return loops(lab, choices.rule) ? choices : { ...choices, iterations: 1 };
}

/** @param {Lab} lab @param {Value} value */
function wordsFor({ t, text }, value) {
  if (typeof value === "boolean") return t(value ? "train.on" : "train.off");
  if (typeof value === "number") return whole(value);
  return text.has(`train.rules.${value}`) ? t(`train.rules.${value}`) : value;
}

/** The choices in which a run differs from another, in words.
 * @param {Lab} lab @param {Choices} run @param {Choices} other */
export const differences = (lab, run, other) =>
  Object.keys(other)
    .filter((name) => name in run && run[name] !== other[name])
    .map((name) => `${lab.t(`train.choices.${name}`)}: ${wordsFor(lab, run[name])}`);

/** No two networks have the same. @param {Lab} lab @param {Choices} choices @param {number} step */
export function fileName(lab, { rule, seed, ...others }, step) {
  const unusual = Object.entries(others).filter(([name, value]) => value !== menuOf(lab)[name][1]);
  const words = ["parts", rule, ...unusual.flat(), "seed", seed, "step", step];
  return `${words.join("-")}.safetensors`;
}

/** @param {{choices: Choices, startOver: (knobs: Record<string, number>) => void}} props */
export function ChoiceForm({ choices, startOver }) {
  const lab = useLab();
  const { t, rich } = lab;
  const menu = menuOf(lab);
  /** @param {string} name @param {Value} value */
  const choose = (name, value, index = menu[name][0].indexOf(value)) =>
    value !== choices[name] && startOver({ [`train.${name}`]: index });

  /** @param {string} name */
  function line(name, disabled = false) {
    const key = `train.choices.${name}`;
    const options = menu[name][0].map((each) => /** @type {const} */ ([each, wordsFor(lab, each)]));
    const set = (/** @type {Value} */ value) => choose(name, value);
    const control = segments(t(key), options, choices[name], set, `train-${name}`);
    return h("fieldset", { disabled }, h("span", {}, rich(key)), control);
  }
  /** @param {string} name */
  const tick = (name) =>
    checkbox(t(`train.choices.${name}`), Boolean(choices[name]), (on) => choose(name, on), {
      testid: `train-${name}`,
    });

  /** The box always ends up showing the seed that runs. @param {{target: HTMLInputElement}} event */
  function onchange({ target }) {
    if (target.validity.valid) return choose("seed", target.valueAsNumber, target.valueAsNumber);
    target.value = String(choices.seed);
    lab.notify(t("train.bad_seed", { last: LAST_SEED, seed: choices.seed }));
  }
  // With a `value` attribute, each frame of a run that plays would overwrite what is being typed.
  const ref = useRef(/** @type {HTMLInputElement | null} */ (null));
  useEffect(() => {
    if (ref.current) ref.current.value = String(choices.seed);
  }, [choices.seed]);
  const seed = { ref, onchange, testid: "train-seed" };
  const box = h("input", { type: "number", min: 0, max: LAST_SEED, required: true, ...seed });
  return h(
    "fieldset",
    { class: "train-choices", disabled: !lab.can.train },
    line("rule"),
    line("iterations", !loops(lab, choices.rule)),
    line("rate"),
    line("images"),
    row(tick("reconstructs"), tick("draws")),
    h("label", {}, h("span", {}, t("train.choices.seed")), box),
  );
}
