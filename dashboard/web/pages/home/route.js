// @ts-check
// The middle of the home page: one iteration of routing at a time.

import { h, patch } from "../../ui/h.js";
import { fixed, percent } from "../../maths/format.js";
import { pageLink } from "../../ui/page-link.js";
import { progress, votersForHalf } from "../../maths/progress.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { scaleFor } from "../../ui/colours.js";
import { heatmap } from "../../ui/heatmap.js";
import { classTicks } from "../../ui/plot.js";
import { iterationStepper } from "../../ui/steps.js";
import { couplingDiagram } from "./diagram.js";
import { routingSlides } from "./slide.js";
import { voterCard } from "./voter.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {(rank: number | null, x?: number, y?: number) => void} Point  At a voter, or at none.
 */

const DECISIVE = 3; // even shares, for the median image's largest coupling

/**
 * @param {Lab} lab @param {() => Trace | null} latest
 * @param {ReturnType<typeof import("../../ui/picture.js").windowed>["mark"]} markWindow
 */
export function routePanel(lab, latest, markWindow) {
  const { view, update, watch } = lab.store;
  const { t, rich } = lab.text;
  const { names, capsules, windows } = lab.model;
  const { iteration, stepTo, controls } = iterationStepper(lab, latest);
  lab.offers.slides = () => routingSlides(lab, latest(), iteration(), describe);

  /** @type {Parameters<Point>} */
  let pointed = [null];
  /** @type {Point} */
  function point(rank, x = 0, y = 0) {
    pointed = [rank, x, y];
    render(false);
    if (rank === null) lab.tooltip.hide();
  }

  /** @param {number} rank */
  function inspect(rank) {
    update({
      ...stepTo(iteration()),
      voter: latest()?.strongest[rank] ?? null,
      routingTab: "pair",
    });
    lab.site?.go("routing");
  }

  const diagram = couplingDiagram(lab, point, inspect);
  const maps = /** @type {const} */ (["c", "b"]).map((name) => ({
    name,
    centre: name === "c" ? 1 / names.length : 0,
    ...heatmap(lab, `heatmap-${name}`, {
      point: (cell, { clientX, clientY, offsetY }) =>
        point(cell?.column ?? null, clientX, clientY - offsetY - 310),
      savable: false,
    }),
  }));
  const sentence = h("p", { class: "sentence", testid: "sentence", "aria-live": "polite" });
  const share = h("span", { testid: "share" });

  /** @param {boolean} animate */
  function render(animate) {
    const [trace, k, [rank, x = 0, y = 0]] = [latest(), iteration(), pointed];
    const voters = trace?.strongest.slice(0, SHOWN_VOTERS) ?? [];
    diagram.show(trace, k, animate);
    diagram.highlight(rank);
    for (const { name, centre, show } of maps) {
      show(
        trace && {
          name: `home_${name}`,
          values: { even: fixed(centre) },
          columns: { count: voters.length },
          rows: { count: names.length, ticks: classTicks(names) },
          value: (column, j) => trace[name][k][voters[column]][j],
          scale: scaleFor(
            trace[name].flatMap((rows) => voters.map((i) => rows[i])),
            centre,
          ),
          marked: rank === null ? null : { column: rank, row: trace.winner },
          note:
            k || !trace.startsEven ? undefined : t("figures.all_equal", { value: fixed(centre) }),
          fades: animate,
        },
      );
    }
    markWindow(windows, rank === null ? null : (voters[rank] ?? null));
    if (trace && rank !== null) lab.tooltip.show(x, y, voterCard(lab, trace, k, voters[rank]));
  }

  /** @type {Trace | null} */
  let shown = null;
  watch(
    () => ({ trace: latest(), k: iteration(), output: view.output }),
    ({ trace, k }) => {
      render(trace === shown);
      shown = trace;
      patch(sentence, trace ? describe(lab, trace, k) : t("home.empty"));
      patch(
        share,
        trace &&
          rich("home.half", { n: votersForHalf(trace), all: capsules, name: names[trace.winner] }),
      );
    },
  );

  const { largestCoupling = 0, routingChangesWinner: changed } = lab.model.measured ?? {};
  const footnote = [
    share,
    lab.model.loops && changed != null && t("home.rarely", { share: percent(changed, 1) }),
    Number(largestCoupling) >= DECISIVE / names.length && t("home.decisive"),
    pageLink(
      lab,
      "routing",
      { carrying: { arrangement: "type" } },
      t("home.to_routing", { all: capsules }),
    ),
  ];
  const onward = pageLink(
    lab,
    "agreement",
    { class: "onward", testid: "to-agreement" },
    t("home.to_agreement"),
  );
  return {
    stepper: h("div", { class: "row stepper" }, onward, controls),
    parts: [
      sentence,
      diagram.element,
      h(
        "div",
        { class: "heatmaps" },
        maps.map(({ element }) => element),
      ),
      h(
        "p",
        { class: "note footnote" },
        footnote.flatMap((each) => (each ? [each, " "] : [])),
      ),
    ],
  };
}

/** @param {Lab} lab @param {Trace} trace @param {number} k */
function describe({ text: { rich } }, trace, k) {
  const facts = progress(trace, k);
  const values = {
    n: facts.converts,
    leader: trace.names[facts.leader],
    rival: trace.names[facts.rival],
    coupling: fixed(facts.coupling),
    length: fixed(facts.length),
    before: fixed(facts.before),
    rival_length: fixed(facts.rivalLength),
  };
  const shift = rich(`home.shift.${["none", "one"][facts.converts] ?? "many"}`, values);
  return rich(`home.progress.${facts.outcome}`, { ...values, shift });
}
