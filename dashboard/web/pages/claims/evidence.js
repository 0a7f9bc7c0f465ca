// @ts-check
// The parts that every claim's evidence is made of.

import { context } from "../../shell/context.js";
import { h } from "../../shell/dom.js";
import { rich, t, whole } from "../../shell/text.js";
import { chart } from "../../widgets/chart.js";

/** @typedef {{test: any, lead: string, means: number[]}} Row */

export const KINDS = ["capsnet", "no_routing", "cnn"];

/** @param {string} verdict */
export const badge = (verdict) =>
  h("span", { class: `badge ${verdict}` }, t(`claims.verdicts.${verdict}`));

/** A network's name, beside its colour in the charts. @param {string} kind */
export const networkName = (kind) =>
  h("span", { class: `network-name ${kind}` }, rich(`claims.networks.${kind}`));

/** @param {string[]} items */
export const listOf = (items) =>
  new Intl.ListFormat(context.setup.language).format(items).replace(/(\d)和(?=\d)/, "$1 和 "); // Chinese text keeps a space beside a number

/** @param {any[]} figures */
export function charts(figures) {
  const elements = figures.map((figure) => {
    const each = chart(figure.layout.meta.name.replace(".", "-"));
    each.show(figure);
    return each.element;
  });
  return h("div", { class: "plots" }, elements);
}

/**
 * A sentence for each way that the comparisons came out.
 * @param {string} key @param {Row[]} rows @param {(test: any) => string} name
 */
export function leadSentences(key, rows, name) {
  return ["ahead", "level", "behind"].map((lead) => {
    const tests = rows.filter((row) => row.lead === lead).map((row) => name(row.test));
    return tests.length > 0 && rich(`${key}.${lead}`, { tests: listOf(tests) });
  });
}

/**
 * @param {string} corner @param {string[]} kinds  The first is compared with the last.
 * @param {Row[]} rows @param {(test: any) => string} name @param {(value: number) => string} format
 */
export function leadTable(corner, kinds, rows, name, format) {
  const against = t(`claims.against.${kinds.at(-1)}`);
  const head = [corner, ...kinds.map(networkName), against].map((each) =>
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

/** How the three single-digit networks were made. @param {any} all */
export function fairness({ models, plan }) {
  const [images, steps] = plan.singles.sizes.at(-1);
  return rich("claims.fairness", {
    parameters: listOf(KINDS.map((kind) => whole(models[kind].parameters))),
    rates: listOf(KINDS.map((kind) => String(models[kind].rate))),
    tried: listOf(plan.singles.rates.map(String)),
    factor: plan.w_factor,
    size: plan.singles.config.image_size,
    images: whole(images),
    steps: whole(steps),
    batch: plan.batch_size,
    seeds: plan.singles.seeds.length,
  });
}

/** Published figures, and how our runs differ from theirs. @param {string} claim @param {any} all */
export function sources(claim, { published }) {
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
