// @ts-check
// The winner's votes beside a rival's.

import { h, patch } from "../../ui/h.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { plot } from "../../ui/plot.js";
import { voteFigures } from "../votes/vote-plots.js";
import { captionOf } from "./subject.js";

const ARROWS = 12;

/** @type {import("./subject.js").Tab} */
export function votesTab(lab, subject, isOpen) {
  const { t, rich } = lab.text;
  const { colours } = lab;
  const sentence = h("p", { class: "sentence", testid: "votes-sentence" });
  const hint = h("p", { class: "note" }, rich("routing.votes.hint"));
  const plots = [plot(lab, "votes-winner"), plot(lab, "votes-rival")];

  subject.watch((now) => {
    if (!now) {
      patch(sentence, t("home.empty"));
      for (const { show } of plots) show(null);
      return;
    }
    const { trace, step, i, j } = now;
    const [winner, runnerUp] = trace.ranked();
    const outputs = [winner, j === winner ? runnerUp : j];
    const shown = trace.strongest.slice(0, trace.variance ? SHOWN_VOTERS : ARROWS);
    patch(sentence, rich(`routing.votes.${sentenceOf(now)}`));
    patch(hint, rich(`routing.votes.${trace.variance ? "gaussians.hint" : "hint"}`));
    const figures = voteFigures(lab, {
      ...{ trace, step, outputs, pick: subject.pick },
      voters: [...new Set([...shown, i])],
      arrowsName: step.c < 0 ? "cast_votes" : "votes",
      caption: captionOf(lab, now),
      accent: (voter) => voter === i && lab.store.view.voter !== null && colours.positive,
    });
    for (const [n, { show }] of plots.entries()) show(figures[n]);
  }, isOpen);
  const figures = h(
    "div",
    { class: "halves tall" },
    plots.map(({ element }) => element),
  );
  return h("div", { class: "stack" }, sentence, figures, hint);
}

/** What the last line did, as far as we know the rule. @param {import("./subject.js").Scene} scene */
function sentenceOf({ trace, step }) {
  const name = step.position ? (step.line.assigns ?? "v") : "start";
  if (trace.variance) return `gaussians.${name}`;
  const isOwn = (name === "b" && !trace.addsAgreement) || (name === "v" && !trace.squashes);
  return isOwn ? `own_${name}` : name;
}
