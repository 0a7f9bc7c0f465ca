// @ts-check
// The parts that every claim's evidence is made of.

import { h } from "../../ui/h.js";
import { percent, signed, whole } from "../../maths/format.js";
import { chart } from "../../ui/plotly-chart.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {{mean: number, low: number, high: number, lead: string}} Difference  From the rival.
 * @typedef {{test: any, means: Record<string, number>, differences: Record<string, Difference>}} Row
 */

/** @param {Lab} lab @param {string} question  "can", "better" or "so". @param {string} verdict */
export const badge = ({ text: { t } }, question, verdict) =>
  h("span", { class: `badge ${verdict}` }, t(`claims.verdicts.${question}.${verdict}`));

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
export function leadSentences(lab, key, rows, name, kind = "capsnet") {
  return ["ahead", "level", "behind"].map((lead) => {
    const tests = rows.flatMap((row) =>
      row.differences[kind].lead === lead ? name(row.test) : [],
    );
    return tests.length > 0 && lab.text.rich(`${key}.${lead}`, { tests: listOf(lab, tests) });
  });
}

/** In percentage points, with its interval. @param {Difference} difference */
export const inPoints = ({ mean, low, high }) => ({
  mean: signed(100 * mean),
  low: signed(100 * low),
  high: signed(100 * high),
});

/** @param {import("../../ui/h.js").Child[]} head @param {Node[]} rows */
function table(head, rows) {
  const columns = head.map((each) => h("th", { scope: "col" }, each));
  return h(
    "div",
    { class: "scrolls", tabindex: 0 },
    h("table", { class: "numbers" }, h("thead", {}, h("tr", {}, columns)), h("tbody", {}, rows)),
  );
}

/** @param {Lab} lab @param {string} corner @param {Row[]} rows @param {(test: any) => string} name */
export function leadTable(lab, corner, rows, name) {
  const { t } = lab.text;
  const [kinds, compared] = [rows[0].means, rows[0].differences].map(Object.keys);
  const rival = kinds.includes("cnn") ? "cnn" : "no_routing";
  const head = [
    corner,
    ...kinds.map((kind) => networkName(lab, kind)),
    ...compared.map((kind) => t(`claims.against.${kind}_${rival}`)),
  ];
  const body = rows.map(({ test, means, differences }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name(test)),
      Object.values(means).map((mean) => h("td", {}, percent(mean, 2))),
      Object.values(differences).map((each) =>
        h(
          "td",
          { class: each.lead },
          t(`claims.leads.${each.lead}`, inPoints(each)),
          h("small", {}, t("claims.interval", inPoints(each))),
        ),
      ),
    ),
  );
  return table(head, body);
}

/** How the single-digit networks were made. @param {Lab} lab @param {any} all */
export function fairness(lab, { parameters, plan }) {
  const counts = Object.values(parameters);
  return lab.text.rich("claims.fairness", {
    least: whole(Math.min(...counts)),
    most: whole(Math.max(...counts)),
    size: plan.singles.config.image_size,
    images: whole(plan.singles.sizes.at(-1)[0]),
  });
}

/** The search that every network had, and where it led each. @param {Lab} lab @param {any[]} arms
 * @param {any} all */
export function tuning(lab, arms, { plan, bars }) {
  const { t, rich, keysUnder } = lab.text;
  const rows = arms.map(({ kind, images, pairs, tuning: { rates, chosen, inside, levelled } }) => {
    const task = images ? t("claims.tuning.images", { n: whole(images) }) : "";
    const cells = [
      `${rates[0].rate} – ${rates.at(-1).rate}`,
      inside ? chosen.rate : t("claims.tuning.at_the_edge", { rate: chosen.rate }),
      whole(chosen.steps),
      t(`claims.tuning.${levelled ? "levelled" : "rising"}`),
    ];
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, networkName(lab, kind), pairs ? t("claims.tuning.pairs") : task),
      cells.map((each) => h("td", {}, each)),
    );
  });
  const method = rich("claims.tuning.method", {
    batch: plan.batch_size,
    factor: plan.w_factor,
    gain: 100 * plan.tuning.least_gain,
    seeds: plan.seeds.length,
    confidence: percent(bars.confidence),
  });
  const head = keysUnder("claims.tuning.columns").map((key) => t(`claims.tuning.columns.${key}`));
  return h(
    "section",
    { class: "stack small-print", testid: "tuning" },
    h("h3", { class: "part-title" }, t("claims.parts.tuning")),
    h("p", {}, method),
    table(head, rows),
  );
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
