// @ts-check
// A model's card, its training curves and its mistakes.

import { replace } from "../../draw/source.js";
import { context } from "../../shell/context.js";
import { fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { go } from "../../shell/navigation.js";
import { fixed, percent, rich, t, whole } from "../../shell/text.js";
import { chart } from "../../widgets/chart.js";
import { button, select } from "../../widgets/controls.js";
import { picture } from "../../widgets/image.js";

/** @typedef {{pixels: string, label: number, read: number}} Mistake */

const MAX_SHOWN = 120;

export default function model() {
  const page = h("div", { class: "workbench model" });
  follow(
    "card",
    () => ({}),
    (card) => {
      if (!card) return;
      const curves = card.curves.map((/** @type {any} */ figure) => {
        const curve = chart(`curve-${figure.layout.meta.name}`);
        curve.show(figure);
        return curve.element;
      });
      fill(
        page,
        h("section", { class: "card facts", testid: "card" }, facts(card)),
        h(
          "section",
          { class: "card" },
          card.survey ? mistakes(card.survey) : h("p", {}, rich("model.no_survey")),
        ),
        h(
          "section",
          { class: "card curves" },
          curves.length ? curves : h("p", {}, t("model.no_history")),
        ),
      );
    },
  );
  return page;
}

/** @param {any} card */
function facts({ hash, parameters, config, recipe, kept, survey, isDefault }) {
  const { name, size, capsules, names, dimensions, iterations } = context.model;
  /** @type {Record<string, import("../../shell/text.js").Values | undefined>} */
  const entries = {
    error: survey && {
      rate: percent(survey.errorRate, 2),
      wrong: whole(survey.wrong),
      count: whole(survey.count),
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
    parameters: { count: whole(parameters) },
    training: recipe &&
      kept && { ...recipe, steps: whole(recipe.steps + recipe.further_steps), kept: whole(kept) },
    further: recipe?.further_steps ? { steps: whole(recipe.further_steps) } : undefined,
    data: isDefault ? {} : undefined,
    weights: { hash },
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

/** @param {{confusion: any, counts: number[][], mistakes: Mistake[]}} survey */
function mistakes({ confusion, counts, mistakes: all }) {
  const { names } = context.model;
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
    const values = { n: shown.length, all: inCell.reduce((sum, { n }) => sum + n, 0) };
    fill(note, t(shown.length ? "model.open_hint" : "model.none_kept", values));
  }

  /** @param {Mistake} mistake */
  function thumbnail({ pixels, label, read }) {
    const title = t("model.mistake", { truth: names[label], read: names[read] });
    const open = () => {
      replace({ pixels });
      go("routing");
    };
    const caption = h("span", { class: "note" }, `${names[label]} → ${names[read]}`);
    return button(h("span", {}, picture("", pixels), caption), open, {
      class: "thumb",
      title,
      "aria-label": title,
    });
  }

  const matrix = chart("confusion", ([truth, read]) => show(`${truth},${read}`));
  matrix.show(confusion);
  show("");
  const title = h("label", { class: "row" }, h("h3", {}, t("model.mistakes")), choice.element);
  return h(
    "div",
    { class: "halves" },
    matrix.element,
    h("div", { class: "stack" }, title, note, gallery),
  );
}
