// @ts-check
// The parts that every claim's evidence is made of.

import { h } from "../../shell/dom.js";
import { whole } from "../../shell/format.js";
import { chart } from "../../widgets/chart.js";

/**
 * @typedef {import("../../shell/lab.js").Lab} Lab
 * @typedef {{test: any, lead: string, means: number[]}} Row
 */

export const KINDS = ["capsnet", "no_routing", "cnn"];

/** @param {Lab} lab @param {string} verdict */
export const badge = ({ text: { t } }, verdict) =>
  h("span", { class: `badge ${verdict}` }, t(`claims.verdicts.${verdict}`));

/** A network's name, beside its colour in the charts. @param {Lab} lab @param {string} kind */
export const networkName = ({ text: { rich } }, kind) =>
  h("span", { class: `network-name ${kind}` }, rich(`claims.networks.${kind}`));

/** @param {Lab} lab @param {string[]} items */
export const listOf = ({ setup }, items) =>
  new Intl.ListFormat(setup.language).format(items).replace(/(\d)和(?=\d)/, "$1 和 "); // Chinese text keeps a space beside a number

/** @param {Lab} lab @param {any[]} figures */
export const charts = (lab, figures) =>
  h(
    "div",
    { class: "plots" },
    figures.map((figure) => chart(lab, figure.layout.meta.name.replace(".", "-"), figure)),
  );

/**
 * A sentence for each way that the comparisons came out.
 * @param {Lab} lab @param {string} key @param {Row[]} rows @param {(test: any) => string} name
 */
export function leadSentences(lab, key, rows, name) {
  return ["ahead", "level", "behind"].map((lead) => {
    const tests = rows.filter((row) => row.lead === lead).map((row) => name(row.test));
    return tests.length > 0 && lab.text.rich(`${key}.${lead}`, { tests: listOf(lab, tests) });
  });
}

/**
 * @param {Lab} lab @param {string} corner @param {string[]} kinds  The first is compared with the last.
 * @param {Row[]} rows @param {(test: any) => string} name @param {(value: number) => string} format
 */
export function leadTable(lab, corner, kinds, rows, name, format) {
  const { t } = lab.text;
  const against = t(`claims.against.${kinds.at(-1)}`);
  const head = [corner, ...kinds.map((kind) => networkName(lab, kind)), against].map((each) =>
    h("th", { scope: "col" }, each),
  );
  const body = rows.map(({ test, lead, means }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name(test)),
      means.map((mean) => h("td", {}, format(mean))),
      h("td", { class: lead }, t(`claims.leads.${lead}`)),
    ),
  );
  const table = h(
    "table",
    { class: "numbers" },
    h("thead", {}, h("tr", {}, head)),
    h("tbody", {}, body),
  );
  return h("div", { class: "scrolls" }, table);
}

/** How the three single-digit networks were made. @param {Lab} lab @param {any} all */
export function fairness(lab, { models, plan }) {
  const [images, steps] = plan.singles.sizes.at(-1);
  return lab.text.rich("claims.fairness", {
    parameters: listOf(
      lab,
      KINDS.map((kind) => whole(models[kind].parameters)),
    ),
    rates: listOf(
      lab,
      KINDS.map((kind) => String(models[kind].rate)),
    ),
    tried: listOf(lab, plan.singles.rates.map(String)),
    factor: plan.w_factor,
    size: plan.singles.config.image_size,
    images: whole(images),
    steps: whole(steps),
    batch: plan.batch_size,
    seeds: plan.singles.seeds.length,
  });
}

/** Published figures, and how our runs differ from theirs.
 * @param {Lab} lab @param {string} claim @param {any} all */
export function sources({ text: { rich } }, claim, { published }) {
  const figures = published.figures.filter((/** @type {any} */ each) =>
    each.claims.includes(claim),
  );
  const items = figures.map((/** @type {any} */ { name, source, percent, counts }) => {
    const values = Object.fromEntries([
      ...Object.entries(percent).map(([key, value]) => [key, `${value}%`]),
      ...Object.entries(counts).map(([key, value]) => [key, whole(value)]),
    ]);
    const cite = h("cite", {}, published.sources[source]);
    return h("p", { class: "published" }, rich(`claims.published.${name}`, values), cite);
  });
  return [...items, h("p", {}, rich(`claims.${claim}.differs`))];
}
