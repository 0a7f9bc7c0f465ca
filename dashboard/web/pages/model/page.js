// @ts-check
// A model's card, its training curves and its mistakes.

import { replace } from "../../state/digit.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, percent, whole } from "../../maths/format.js";
import { noChoices } from "../../state/view.js";
import { sum } from "../../maths/vectors.js";
import { chart } from "../../ui/plotly-chart.js";
import { button, select } from "../../ui/controls.js";
import { picture } from "../../ui/picture.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../backends/calls.js").Sample} Sample
 */

const MAX_SHOWN = 120;
const WITH_PEN_STROKES = ["mnist", "parts", "parts-attention", "parts-em"];

/** @param {Lab} lab */
export default function model(lab) {
  const { t, rich } = lab.text;
  const page = h("div", { class: "workbench model" });
  follow(
    lab,
    () => ({ language: lab.setup.language, theme: lab.theme }),
    (look) => lab.backend.results({ of: "card", ...look }),
    (card) => {
      if (!card) return;
      const curves = card.curves.map((/** @type {any} */ figure) =>
        chart(lab, `curve-${figure.layout.meta.name}`, figure),
      );
      fill(
        page,
        h(
          "section",
          { class: "card facts", "data-panel": "facts", testid: "card" },
          facts(lab, card),
        ),
        h(
          "section",
          { class: "card", "data-panel": "mistakes" },
          card.survey ? mistakes(lab, card.survey) : h("p", {}, rich("model.no_survey")),
        ),
        h(
          "section",
          { class: "card curves", "data-panel": "curves" },
          curves.length ? curves : h("p", {}, t("model.no_history")),
        ),
      );
    },
  );
  return page;
}

/** @param {Lab} lab @param {any} card */
function facts({ model, text: { t, rich } }, card) {
  const { parameters, config, recipe, kept, keepsLast, reconstructs, fineTuning, survey } = card;
  const { name, hash, size, capsules, names, dimensions, iterations, windows } = model;
  /** @type {number[][]} */
  const counts = survey?.counts ?? [];
  const count = sum(counts.flat());
  const wrong = count - sum(counts.map((row, j) => row[j]));
  /** @type {Record<string, import("../../state/text.js").Values | undefined>} */
  const entries = {
    error: survey && {
      rate: percent(wrong / count, 2),
      wrong: whole(wrong),
      count: whole(count),
      split: t(`model.splits.${survey.split}`),
    },
    reconstruction: survey && { error: fixed(survey.reconstructionError, 1) },
    coupling: survey && { coupling: fixed(survey.largestCoupling), even: fixed(1 / names.length) },
    network: {
      size,
      capsules,
      k: config.primary_dim,
      classes: names.length,
      dimensions,
      iterations,
    },
    rule: config.rule === "dynamic" ? undefined : { rule: config.rule },
    parts: model.hasParts ? { capsules, window: windows.size } : undefined,
    parameters: { count: whole(parameters) },
    training: recipe && { ...recipe, steps: whole(recipe.steps + recipe.further_steps) },
    [keepsLast ? "last" : "best"]: kept === null ? undefined : { kept: whole(kept) },
    no_reconstruction: reconstructs ? undefined : {},
    further: recipe?.further_steps ? { steps: whole(recipe.further_steps) } : undefined,
    [fineTuning?.averaged ? "tuned_and_averaged" : "tuned"]: fineTuning
      ? { ...fineTuning.recipe, steps: whole(fineTuning.recipe.steps) }
      : undefined,
    votes: recipe?.decoded_votes ? { n: recipe.decoded_votes } : undefined,
    dropout: recipe?.voter_dropout ? { share: percent(recipe.voter_dropout) } : undefined,
    gradients: recipe && config.rule === "dynamic" ? {} : undefined,
    data: WITH_PEN_STROKES.includes(name) ? {} : undefined,
    digits: model.isTemporary ? {} : undefined,
    weights: { hash },
    own: {},
  };
  const rows = Object.entries(entries).flatMap(([key, values]) =>
    values
      ? [
          h("dt", {}, t(`model.facts.${key}.name`)),
          h("dd", {}, rich(`model.facts.${key}.value`, values)),
        ]
      : [],
  );
  return [h("h2", {}, name), h("dl", {}, rows)];
}

/**
 * @param {Lab} lab
 * @param {{confusion: any, counts: number[][], mistakes: Sample[], mistakenFor: number[]}} survey
 */
function mistakes(lab, { confusion, counts, mistakes: samples, mistakenFor }) {
  const { t } = lab.text;
  const { names } = lab.model;
  const all = samples.map((sample, n) => ({ ...sample, read: mistakenFor[n] }));
  const gallery = h("div", { class: "gallery", testid: "mistakes" });
  const note = h("p", { class: "note" });

  const cells = counts
    .flatMap((row, truth) => row.map((n, read) => ({ truth, read, n })))
    .filter(({ truth, read, n }) => n && truth !== read)
    .sort((a, b) => b.n - a.n);
  const options = cells.map(({ truth, read, n }) => [
    `${truth},${read}`,
    t("model.cell", { truth: names[truth], read: names[read], n }),
  ]);
  const choice = select(t("model.mistakes"), show, { testid: "confusion-cell" });

  /** @param {string} wanted  "truth,read", or anything else for all of them. */
  function show(wanted) {
    const cell = options.some(([value]) => value === wanted) ? wanted : "";
    choice.show([["", t("model.all_cells")], ...options], cell);
    const shown = all
      .filter(({ label, read }) => !cell || cell === `${label},${read}`)
      .slice(0, MAX_SHOWN);
    fill(gallery, shown.map(thumbnail));
    const inCell = cells.filter(({ truth, read }) => !cell || cell === `${truth},${read}`);
    const values = { n: shown.length, all: sum(inCell.map(({ n }) => n)) };
    fill(note, t(shown.length ? "model.open_hint" : "model.none_kept", values));
  }

  /** @param {Sample & {read: number}} mistake */
  function thumbnail({ pixels, label, labels, read }) {
    const missed = { truth: names[label], read: names[read] };
    const title =
      labels.length > 1
        ? t("model.mistake_in_pair", { ...missed, other: names[labels[1]] })
        : t("model.mistake", missed);
    const open = () => {
      // As it was made: no "what if" of the user's may change the answer.
      replace(lab, { pixels }, { ...noChoices(), truth: labels });
      lab.site?.go("routing");
    };
    const caption = h(
      "span",
      { class: "note" },
      `${missed.truth} → ${missed.read}`,
      labels.slice(1).map((j) => h("div", {}, `+ ${names[j]}`)),
    );
    return button(h("span", {}, picture("", pixels), caption), open, {
      class: "thumb",
      title,
      "aria-label": title,
    });
  }

  const matrix = chart(lab, "confusion", confusion, ([truth, read]) => show(`${truth},${read}`));
  show("");
  const title = h("label", { class: "row" }, h("h3", {}, t("model.mistakes")), choice.element);
  return h("div", { class: "halves" }, matrix, h("div", { class: "stack" }, title, note, gallery));
}
