// @ts-check
// What a model is, and what was measured of it.

import { fixed, percent, whole } from "../../maths/format.js";
import { sum } from "../../maths/vectors.js";
import { h, useLab } from "../../ui/h.js";

/**
 * @typedef {{card: import("../../backends/calls.js").Card}} Props
 * @typedef {Record<string, import("../../state/text.js").Values | false | null | undefined>} Entries
 *   For each fact under `model.facts` that holds of this model, the values in its words.
 */

const WITH_PEN_STROKES = ["mnist", "parts", "parts-attention", "parts-em"];

/** @param {{entries: Entries}} props */
function FactList({ entries }) {
  const { t, rich } = useLab();
  const rows = Object.entries(entries).map(
    ([key, values]) =>
      values && [
        h("dt", {}, t(`model.facts.${key}.name`)),
        h("dd", {}, rich(`model.facts.${key}.value`, values)),
      ],
  );
  return h("dl", {}, rows);
}

/** @param {Props} props */
export function Facts({ card: { parameters, config, recipe, reconstructs, survey } }) {
  const { model, t } = useLab();
  const { name, size, capsules, names, dimensions, iterations, windows } = model;
  const [classes, isDynamic] = [names.length, config.rule === "dynamic"];
  const count = sum(survey?.counts.flat() ?? []);
  const wrong = count - sum(survey?.counts.map((row, j) => row[j]) ?? []);
  const entries = {
    error: survey && {
      ...{ rate: percent(wrong / count, 2), wrong: whole(wrong), count: whole(count) },
      split: t(`model.splits.${survey.split}`),
    },
    network: { size, capsules, k: config.primary_dim, classes, dimensions, iterations },
    rule: !isDynamic && { rule: config.rule },
    parts: model.hasParts && { capsules, window: windows.size },
    parameters: { count: whole(parameters) },
    no_reconstruction: !reconstructs && {},
    votes: recipe?.decoded_votes ? { n: recipe.decoded_votes } : null,
    dropout: recipe?.voter_dropout ? { share: percent(recipe.voter_dropout) } : null,
    gradients: recipe && isDynamic && {},
    data: WITH_PEN_STROKES.includes(name) && {},
    digits: model.isTemporary && {},
    own: {},
  };
  return [h("h2", {}, name), h(FactList, { entries })];
}

/** @param {Props} props */
export function Measurements({ card: { recipe, kept, keepsLast, fineTuning, survey } }) {
  const { names, hash } = useLab().model;
  const entries = {
    reconstruction: survey && { error: fixed(survey.reconstructionError, 1) },
    coupling: survey && { coupling: fixed(survey.largestCoupling), even: fixed(1 / names.length) },
    training: recipe && { ...recipe, steps: whole(recipe.steps + recipe.further_steps) },
    [keepsLast ? "last" : "best"]: kept !== null && { kept: whole(kept) },
    further: recipe?.further_steps ? { steps: whole(recipe.further_steps) } : null,
    [fineTuning?.averaged ? "tuned_and_averaged" : "tuned"]: fineTuning && {
      ...fineTuning.recipe,
      steps: whole(fineTuning.recipe.steps),
    },
    weights: { hash },
  };
  return h(FactList, { entries });
}
