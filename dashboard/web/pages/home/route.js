// @ts-check
// The middle of the home page. The server sends every iteration at once; stepping happens here.

import { context } from "../../shell/context.js";
import { clamp, fill, h } from "../../shell/dom.js";
import { go, pageLink } from "../../shell/navigation.js";
import { update, view, watch } from "../../shell/store.js";
import { fixed, percent, rich, t } from "../../shell/text.js";
import { button, dimWhen } from "../../widgets/controls.js";
import { onArrowKeys, player } from "../../widgets/stepper.js";
import { hideTooltip, showTooltip } from "../../widgets/tooltip.js";
import { couplingDiagram } from "./diagram.js";
import { heatmap } from "./heatmap.js";
import { voterCard } from "./voter.js";

/** @typedef {import("../../draw/sight.js").Sight} Sight */
/** @typedef {(rank: number | null, x?: number, y?: number) => void} Point  At a voter, or at none. */

/** @param {(place: import("../../draw/sight.js").Voter | null) => void} markWindow */
export function routePanel(markWindow) {
  const { iterations, names, capsules } = context.model;
  const last = iterations - 1;
  const iteration = () => Math.min(view.iteration ?? last, last);
  const goTo = (/** @type {number} */ k) =>
    update({ iteration: clamp(k, 0, last), line: context.setup.defaults.line });

  /** @type {Sight | null} */
  let sight = null;
  /** @type {Parameters<Point>} */
  let pointed = [null];

  /** @type {Point} */
  function point(rank, x = 0, y = 0) {
    pointed = [rank, x, y];
    for (const part of [diagram, cMap, bMap]) part.highlight(rank);
    markWindow(sight && rank !== null ? sight.voters[rank] : null);
    if (sight && rank !== null) showTooltip(x, y, voterCard(sight, iteration(), rank));
    else hideTooltip();
  }

  /** @param {number} rank */
  function inspect(rank) {
    if (!sight) return;
    update({ voter: sight.voters[rank].index, routingTab: "pair" });
    go("routing");
  }

  const diagram = couplingDiagram(point, inspect);
  const cMap = heatmap("c", 1 / names.length, point);
  const bMap = heatmap("b", 0, point);
  const sentence = h("p", { class: "sentence", testid: "sentence", "aria-live": "polite" });
  const share = h("span", { testid: "share" });
  const label = h("span", { class: "iteration", testid: "iteration" });

  /** @param {boolean} animate */
  function render(animate) {
    const k = iteration();
    fill(label, t("home.iteration", { k: k + 1, r: iterations }));
    for (const part of [diagram, cMap, bMap]) part.show(sight, k, animate);
    fill(sentence, sight ? describe(sight, k) : t("home.empty"));
    const values = sight && { n: sight.voters.length, all: capsules, share: percent(sight.share) };
    fill(
      share,
      sight &&
        rich(sight.share > 1 ? "home.all_support" : "home.share", {
          ...values,
          name: names[sight.winner],
        }),
    );
    if (pointed[0] !== null) point(...pointed);
  }

  const play = player({
    atEnd: () => iteration() === last,
    rewind: () => goTo(0),
    next: () => goTo(iteration() + 1),
    pace: 1200,
  });
  /** @param {number} direction */
  function step(direction) {
    play.stop();
    goTo(iteration() + direction);
  }
  /** @param {string} name @param {string} arrow @param {number} direction @param {number} end */
  const stepButton = (name, arrow, direction, end) =>
    dimWhen(
      button(arrow, () => step(direction), {
        testid: `routing-${name}`,
        "aria-label": t(`home.${name}`),
        title: t(`home.${name}`),
      }),
      () => iteration() === end,
    );
  const showAll = pageLink("routing", {}, t("home.to_routing", { all: capsules }));
  showAll.addEventListener("click", () => update({ arrangement: "type" }));
  onArrowKeys(step);
  watch(iteration, () => render(true));

  return {
    stepper: h(
      "div",
      { class: "row stepper" },
      stepButton("previous", "←", -1, 0),
      label,
      stepButton("next", "→", 1, last),
      play.element,
    ),
    parts: [
      sentence,
      diagram.element,
      h("div", { class: "heatmaps" }, cMap.element, bMap.element),
      h("p", { class: "note footnote" }, share, " ", rich("home.decisive"), " ", showAll),
    ],
    /** @param {Sight | null} next */
    show(next) {
      sight = next;
      render(false);
    },
  };
}

/** @param {Sight} sight @param {number} k */
function describe(sight, k) {
  const { names } = context.model;
  const facts = sight.progress[k];
  const shift = rich(
    `home.shift.${facts.converts > 1 ? "many" : facts.converts ? "one" : "none"}`,
    {
      n: facts.converts,
      leader: names[facts.leader],
      coupling: fixed(facts.coupling),
    },
  );
  return rich(`home.progress.${facts.outcome}`, {
    shift,
    leader: names[facts.leader],
    rival: names[facts.rival],
    coupling: fixed(facts.coupling),
    length: fixed(facts.length),
    before: fixed(facts.length_before),
    rival_length: fixed(facts.rival_length),
  });
}
