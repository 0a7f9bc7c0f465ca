// @ts-check
// The winner's votes beside a rival's, as arrows.

import { h, patch } from "../../shell/dom.js";
import { plot } from "../../widgets/plot.js";
import { arrowAxes, voteArrows } from "../../widgets/vote-arrows.js";
import { captionOf } from "./subject.js";

const ARROWS = 12;

/** @type {import("./subject.js").Tab} */
export function votesTab(lab, subject, isOpen) {
  const { t, rich } = lab.text;
  const { colours } = lab;
  const sentence = h("p", { class: "sentence", testid: "votes-sentence" });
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
    const voters = [...new Set([...trace.strongest.slice(0, ARROWS), i])];
    const axes = arrowAxes(trace, voters, outputs, step.c < 0);
    patch(sentence, rich(`routing.votes.${step.position ? (step.line.assigns ?? "v") : "start"}`));
    outputs.forEach((output, n) => {
      plots[n].show({
        name: step.c < 0 ? "cast_votes" : "votes",
        values: { digit: trace.names[output], n: voters.length },
        caption: captionOf(lab, now),
        ...axes,
        draw: (frame) =>
          voteArrows(lab, frame, {
            trace,
            step,
            voters,
            j: output,
            colour: n ? colours.muted : colours.accent,
            accent: (voter) => voter === i && lab.store.view.voter !== null && colours.positive,
            pick: (voter) => subject.pick(voter, output),
          }),
      });
    });
  }, isOpen);
  const figures = h(
    "div",
    { class: "halves tall" },
    plots.map(({ element }) => element),
  );
  return h(
    "div",
    { class: "stack" },
    sentence,
    figures,
    h("p", { class: "note" }, rich("routing.votes.hint")),
  );
}
