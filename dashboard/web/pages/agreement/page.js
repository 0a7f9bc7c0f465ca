// @ts-check
// Parts predict the whole, and routing listens to those that agree.

import { pad } from "../../views/pad/pad.js";
import { h, patch } from "../../ui/h.js";
import { plot } from "../../ui/plot.js";
import { iterationStepper } from "../../ui/steps.js";
import { voteFigures } from "../../views/votes/vote-plots.js";
import { board } from "../../views/guesses/board.js";
import { outlierControls, poseControls, preparedCases } from "../../views/guesses/experiments.js";
import { followGuesses } from "../../views/guesses/guesses.js";
import { sentence } from "../../views/guesses/sentence.js";
import { agreementSlides } from "./slide.js";

/** Only a network of parts can draw its votes. @param {import("../../backends/calls.js").Model} chosen */
export const modelFor = (chosen) => (chosen.hasParts ? chosen.name : "parts");
/** @param {string} name */
export const offers = (name) => name.includes("parts");

/** @param {import("../../state/lab.js").Lab} lab */
export default function agreement(lab) {
  const { t, rich } = lab.text;
  const latest = followGuesses(lab);
  const trace = () => latest()?.trace ?? null;
  const drawing = pad(lab, trace, { small: true, upright: true });
  const { iteration, controls } = iterationStepper(lab, trace);
  lab.offers.slides = () => agreementSlides(lab, latest(), iteration(), arrowFigures);

  const words = h("p", { class: "sentence", testid: "sentence", "aria-live": "polite" });
  const hint = h("p", { class: "note" }, rich("agreement.arrows_hint"));
  const plots = [plot(lab, "arrows-winner"), plot(lab, "arrows-rival")];
  lab.store.watch(
    () => ({ now: latest(), k: iteration() }),
    ({ now, k }) => {
      patch(words, now ? sentence(lab, now, k) : t("home.empty"));
      if (now?.trace.variance) patch(hint, rich("routing.votes.gaussians.hint"));
      const figures = now ? arrowFigures(lab, now, k) : [];
      for (const [n, { show }] of plots.entries()) show(figures[n]);
    },
  );

  return h(
    "div",
    { class: "workbench agreement" },
    h(
      "section",
      { class: "card digit", "data-panel": "digit" },
      drawing.element,
      preparedCases(lab),
      poseControls(lab),
    ),
    h(
      "section",
      { class: "card guesses", "data-panel": "guesses" },
      h("div", { class: "headline" }, words, h("div", { class: "row stepper" }, controls)),
      board(lab, latest, iteration, (i) => drawing.mark(lab.model.windows, i)),
    ),
    h(
      "section",
      { class: "card arrows", "data-panel": "arrows" },
      h(
        "div",
        { class: "both" },
        plots.map(({ element }) => element),
      ),
      hint,
    ),
    h(
      "section",
      { class: "card outlier", "data-panel": "outlier" },
      outlierControls(lab, latest),
      h(
        "p",
        { class: "note taught" },
        t(`agreement.${lab.model.hasVoteLoss ? "taught" : "untaught"}`),
      ),
    ),
  );
}

/**
 * Every voter's arrow, those on the board first.
 * @param {import("../../state/lab.js").Lab} lab @param {import("../../views/guesses/guesses.js").Guesses} now
 * @param {number} k @returns {import("../../ui/plot.js").Plot[]}
 */
function arrowFigures(lab, { trace, voters: shown, outputs }, k) {
  const { colours, text } = lab;
  const { misled } = trace.changes;
  const voters = [...new Set([...shown, ...trace.voters])];
  const when = text.t("home.iteration", { k: k + 1, r: trace.iterations });
  const wrong = misled.length
    ? [text.t("routing.what_if.active.misled", { n: misled.length })]
    : [];
  return voteFigures(lab, {
    ...{ trace, voters, outputs },
    step: { c: k, s: k, v: k },
    arrowsName: "guess_arrows",
    caption: [lab.model.name, when, ...wrong].join(" · "),
    accent: (i) => misled.includes(i) && colours.positive,
    isMinor: (i) => !shown.includes(i),
  });
}
