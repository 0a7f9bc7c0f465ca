// @ts-check
// What every claim is made of: its verdict, its charts, and the fold that says how we know.

import { percent, signed, whole } from "../../maths/format.js";
import { Fold } from "../../ui/controls.js";
import { h, halves, stack, useLab } from "../../ui/h.js";
import { PlotlyChart } from "../../ui/plotly-chart.js";
import { numberTable } from "../../ui/table.js";
import { networkName } from "../../views/claims/networks.js";

/**
 * @typedef {import("../../ui/h.js").Lab} Lab
 * @typedef {import("../../ui/h.js").Children} Children
 * @typedef {{name: string, evidence: any, all: any}} Claim  As charts/evidence.py gives them.
 * @typedef {{mean: number, low: number, high: number, lead: string}} Difference  From the rival.
 * @typedef {{test: any, means: Record<string, number>, differences: Record<string, Difference>}} Row
 * @typedef {(test: any) => string} TestName
 */

/** @param {Lab} lab @param {string} verdict */
export const badge = ({ t }, verdict) =>
  h("span", { class: `badge ${verdict}` }, t(`claims.verdicts.${verdict}`));

/** @param {Lab} lab @param {string[]} items */
export const listOf = ({ setup }, items) =>
  new Intl.ListFormat(setup.language).format(items).replace(/(\d)和(?=\d)/, "$1 和 "); // Chinese text keeps a space beside a number

/** @param {Lab} lab @param {...Children} sentences */
export const paragraph = ({ t }, ...sentences) =>
  h(
    "p",
    {},
    sentences.filter(Boolean).map((each) => [each, t("claims.space")]),
  );

/** @param {Lab} lab @param {string} key @param {...Children} content */
export const part = ({ t }, key, ...content) =>
  h("section", { class: "stack" }, h("h3", { class: "part" }, t(`claims.parts.${key}`)), content);

/** The claim's one verdict. @param {Lab} lab @param {Claim} claim @param {...Children} finding */
export function verdict(lab, { name, evidence: { question, verdicts } }, ...finding) {
  const answer = verdicts.capsnet[question];
  const words = h("b", {}, lab.t(`claims.${name}.${question}.${answer}`));
  const look = { class: "outcome", testid: `verdict-${name}`, "data-verdict": answer };
  return h("div", look, badge(lab, answer), paragraph(lab, words, ...finding));
}

/** @param {Claim} claim */
export const charts = ({ evidence: { figures } }) =>
  h(
    "div",
    { class: "measured" },
    figures.map((/** @type {any} */ chart) =>
      h(PlotlyChart, { chart, testid: chart.layout.meta.name.replace(".", "-") }),
    ),
  );

/** One sentence on how a network's comparisons with the CNN came out.
 * @param {Lab} lab @param {Claim} claim @param {TestName} testName */
export function leads(lab, { name, evidence }, testName, kind = "capsnet") {
  const { t } = lab;
  const clauses = ["ahead", "level", "behind"].flatMap((lead) => {
    const tests = evidence.rows.flatMap((/** @type {Row} */ row) =>
      row.differences[kind].lead === lead ? testName(row.test) : [],
    );
    const where = t(`claims.${name}.where`, { tests: listOf(lab, tests) });
    return tests.length ? t(`claims.leads.${lead}`, { where }) : [];
  });
  const network = t(`claims.subjects.${kind}`);
  return t("claims.leads.sentence", { network, clauses: clauses.join(t("claims.leads.between")) });
}

/** In percentage points, with its interval. @param {Difference} difference */
export const inPoints = ({ mean, low, high }) => ({
  mean: signed(100 * mean),
  low: signed(100 * low),
  high: signed(100 * high),
});

/** @param {Parameters<typeof numberTable>} content */
export const table = (...content) =>
  h("div", { class: "scrolls", tabindex: 0 }, numberTable(...content));

/** How the single-digit networks were made, and where the two newer ones depart from that.
 * @param {Lab} lab @param {Claim} claim */
export function fairness({ t }, { all: { parameters, plan, poseParameters } }) {
  const counts = Object.values(parameters);
  return [
    t("claims.fairness", {
      least: whole(Math.min(...counts)),
      most: whole(Math.max(...counts)),
      size: plan.singles.config.image_size,
      images: whole(plan.singles.sizes.at(-1)[0]),
    }),
    t("claims.departures", {
      parameters: whole(poseParameters),
      seeds: plan.seeds.length,
      tested: whole(plan.any_angle.pose_images),
    }),
  ];
}

/** The children come first. `method` is a list of paragraphs.
 * @param {Claim & {method: Children[], testName?: TestName, children?: Children}} props */
export function HowWeKnow({ method, testName, children, ...claim }) {
  const lab = useLab();
  const { name, evidence } = claim;
  const others = evidence.verdicts.poses ? "remake_all" : "remake";
  const paragraphs = [...method, lab.rich(`claims.${others}`, { name })];
  return h(
    Fold,
    { name: "claims.method", title: lab.t("claims.how_we_know") },
    h(
      "div",
      { class: "stack small-print" },
      children,
      part(lab, "rules", rules(lab, claim)),
      testName && part(lab, "numbers", leadTable(lab, claim, testName)),
      halves(
        part(lab, "method", ...paragraphs.map((each) => h("p", {}, each))),
        part(lab, "published", sources(lab, claim)),
      ),
      evidence.arms && part(lab, "tuning", tuning(lab, claim)),
    ),
  );
}

/** Each rule, with its answer for each network of capsules. @param {Lab} lab @param {Claim} claim */
function rules(lab, { name, evidence: { verdicts }, all: { bars } }) {
  const values = { ...bars, most: percent(bars.most) };
  const rows = Object.keys(verdicts.capsnet).map((question) => ({
    name: lab.t(`claims.${name}.${question}.rule`, values),
    cells: Object.values(verdicts).map((each) => badge(lab, each[question])),
  }));
  const head = ["", ...Object.keys(verdicts).map((kind) => networkName(lab, kind))];
  return table(head, rows, { testid: "rules" });
}

/** @param {Lab} lab @param {Claim} claim @param {TestName} testName */
function leadTable(lab, { name, evidence }, testName) {
  const { t } = lab;
  /** @type {Row[]} */
  const tests = evidence.rows;
  /** @param {Difference | undefined} lead */
  const gap = (lead) =>
    lead && h("small", { class: lead.lead }, t(`claims.gaps.${lead.lead}`, inPoints(lead)));
  const rows = Object.keys(tests[0].means).map((kind) => ({
    name: networkName(lab, kind),
    cells: tests.map(({ means, differences }) => [percent(means[kind], 2), gap(differences[kind])]),
  }));
  const head = [t(`claims.${name}.corner`), ...tests.map(({ test }) => testName(test))];
  const rival = t(`claims.networks.${"cnn" in tests[0].means ? "cnn" : "no_routing"}`);
  return [table(head, rows, { testid: "leads" }), h("p", {}, t("claims.gaps.hint", { rival }))];
}

/** The search that every network had, and where it led each. @param {Lab} lab @param {Claim} claim */
function tuning(lab, { evidence, all: { plan, bars } }) {
  const { t } = lab;
  const rows = evidence.arms.map((/** @type {any} */ { kind, images, pairs, tuning: search }) => {
    const { rates, chosen, inside, levelled } = search;
    const task = images ? t("claims.tuning.images", { images: whole(images) }) : "";
    return {
      name: [networkName(lab, kind), pairs ? t("claims.tuning.pairs") : task],
      cells: [
        `${rates[0].rate} – ${rates.at(-1).rate}`,
        inside ? chosen.rate : t("claims.tuning.at_the_edge", { rate: chosen.rate }),
        whole(chosen.steps),
        t(`claims.tuning.${levelled ? "levelled" : "rising"}`),
      ],
    };
  });
  const method = lab.rich("claims.tuning.method", {
    batch: plan.batch_size,
    factor: plan.w_factor,
    gain: 100 * plan.tuning.least_gain,
    seeds: plan.seeds.length,
    confidence: percent(bars.confidence),
  });
  const columns = lab.text.keysUnder("claims.tuning.columns");
  const head = columns.map((key) => t(`claims.tuning.columns.${key}`));
  return [h("p", {}, method), table(head, rows, { testid: "tuning" })];
}

/** Published figures, and how our runs differ from theirs. @param {Lab} lab @param {Claim} claim */
function sources({ rich }, { name, all: { published } }) {
  const items = published.figures.map((/** @type {any} */ figure) => {
    const values = Object.fromEntries([
      ...Object.entries(figure.percent).map(([key, value]) => [key, `${value}%`]),
      ...Object.entries(figure.counts).map(([key, value]) => [key, whole(value)]),
    ]);
    const cite = h("cite", {}, published.sources[figure.source]);
    const words = rich(`claims.published.${figure.name}`, values);
    return figure.claims.includes(name) && h("p", { class: "published" }, words, cite);
  });
  return stack(items, h("p", {}, rich(`claims.${name}.differs`)));
}
