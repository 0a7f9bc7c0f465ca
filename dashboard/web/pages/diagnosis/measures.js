// @ts-check
// A report's numbers: a column for each layer, and a group of rows for each question.

import { fixed, percent, whole } from "../../maths/format.js";
import { h, useLab } from "../../ui/h.js";
import { numberTable } from "../../ui/table.js";

/** @typedef {(value: any) => string} Format */

/** @type {Format} */
const share = (value) => percent(value, 1);
/** @type {Format} */
const fine = (value) => fixed(value, 3);
/** @type {Format} */
const small = (value) => (value && value < 0.01 ? value.toExponential(1) : fixed(value));

/** By the fields of a LayerReport. @type {Record<string, Record<string, Format>>} */
const QUESTIONS = {
  routing: { unevenness: fine, answers_changed: share, accuracy_if_even: share },
  input: { variation: fine },
  votes: {
    winner_cosine: fixed,
    runner_up_cosine: fixed,
    half_support_voters: whole,
    routing_changes_winner: share,
  },
  silence: { voters: whole, silent: (voters) => whole(voters.length) },
  learning: { mean_length: small, winner_length: small, saturated: share, gradient: small },
};

/** @param {{report: import("./page.js").Report}} props */
export function Measures({ report: { layers } }) {
  const { t, rich } = useLab();
  const rows = Object.entries(QUESTIONS).flatMap(([question, formats]) => {
    const measured = Object.entries(formats).flatMap(([name, format]) => {
      const values = layers.map((layer) => layer[name]);
      if (values.every((value) => value === null)) return [];
      const cells = values.map((value) => (value === null ? "–" : format(value)));
      return [{ name: rich(`diagnosis.measures.${name}`), cells, testid: `measure-${name}` }];
    });
    const heading = { name: t(`diagnosis.questions.${question}`), class: "question" };
    return measured.length ? [{ ...heading, cells: layers.map(() => "") }, ...measured] : [];
  });
  const head = [t("diagnosis.layer"), ...layers.map(({ name }) => name)];
  return h("div", { class: "scrolls" }, numberTable(head, rows, { class: "measures" }));
}
