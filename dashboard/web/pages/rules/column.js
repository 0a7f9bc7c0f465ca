// @ts-check
// What one rule makes of the digit: its answer, its parts' guesses, and its votes.

import { inked } from "../../state/digit.js";
import { range } from "../../maths/numbers.js";
import { attr, fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, percent } from "../../maths/format.js";
import { withModel } from "../../hosts/frame/header.js";
import { pageLink } from "../../ui/page-link.js";
import { paint, picture } from "../../ui/picture.js";
import { plot } from "../../ui/plot.js";
import { voteFigures } from "../../views/votes/vote-plots.js";
import { SHOWN_PARTS } from "../../views/guesses/guesses.js";
import { paintConsensus, paintGuess } from "../../views/guesses/pictures.js";

/**
 * @param {import("../../state/lab.js").Lab} lab
 * @param {{rule: string, model: string, iteration: () => number, point: (i: number | null) => void,
 *   latest: () => import("../../views/guesses/guesses.js").Guesses | null}} of
 */
export function column(lab, { rule, model, latest, iteration, point }) {
  const { t, rich, ruleName } = lab.text;
  const whole = picture(t("agreement.together"), null, `consensus-${rule}`);
  const answer = h("strong", { testid: `answer-${rule}` });
  const lengths = h("span", { class: "note", testid: `lengths-${rule}` });
  const tiles = range(SHOWN_PARTS).map((slot) => {
    const [canvas, share] = [
      picture(""),
      h("span", { class: "share", testid: `c-${rule}-${slot}` }),
    ];
    const onpointerenter = () => point(latest()?.voters[slot] ?? null);
    const element = h("div", { onpointerenter, onmouseleave: () => point(null) }, canvas, share);
    return { canvas, share, element };
  });
  const plots = ["winner", "rival"].map((side) => plot(lab, `${rule}-${side}`));

  lab.store.watch(
    () => ({ now: latest(), wanted: iteration() }),
    ({ now, wanted }) => {
      if (!now) {
        for (const canvas of [whole, ...tiles.map((tile) => tile.canvas)]) paint(canvas, null);
        for (const text of [answer, lengths]) fill(text);
        for (const { share } of tiles) fill(attr(share, { style: null }));
        for (const { show } of plots) show(null);
        return;
      }
      const { trace, voters, outputs } = now;
      const [k, [j]] = [Math.min(wanted, trace.last), outputs];
      const [leader, next] = trace.ranked(k);
      const [length, next_length] = [leader, next].map((each) => fixed(trace.lengths[k][each]));
      paintConsensus(whole, now, 0, k);
      fill(answer, trace.names[leader]);
      fill(lengths, t("compare.lengths", { length, next: trace.names[next], next_length }));
      for (const [slot, { canvas, share }] of tiles.entries()) {
        const c = trace.c[k][voters[slot]][j];
        paintGuess(lab, canvas, now, 0, slot);
        fill(attr(share, { style: `--c:${c}` }), fixed(c));
      }
      const figures = voteFigures(lab, {
        ...{ trace, outputs, arrowsName: "guess_arrows" },
        voters: [...new Set([...voters, ...trace.voters])],
        step: { c: k, s: k, v: k },
        caption: `${model} · ${t("home.iteration", { k: k + 1, r: trace.iterations })}`,
        isMinor: (i) => !voters.includes(i),
      });
      for (const [n, { show }] of plots.entries()) show(figures[n]);
    },
  );

  const error = h("span", { class: "note grow", testid: `error-${rule}` });
  follow(
    lab,
    () => model,
    lab.backend.about,
    (about) => {
      const rate = about?.measured?.errorRate ?? null;
      fill(error, rate !== null && t("compare.error", { model, error: percent(rate, 2) }));
    },
  );
  const leave = () => lab.store.commit({ ...withModel(lab, model), source: inked(lab) });
  return h(
    "div",
    { class: "stack rule", testid: `rule-${rule}` },
    h("h2", {}, ruleName(rule)),
    h("p", { class: "idea" }, rich(`compare.ideas.${rule}`)),
    h(
      "div",
      { class: "guess-grid" },
      h("div", { class: "whole" }, whole, h("p", {}, answer, lengths)),
      tiles.map(({ element }) => element),
    ),
    plots.map(({ element }) => element),
    h(
      "div",
      { class: "row" },
      error,
      pageLink(lab, "routing", { leave, testid: `debug-${rule}` }, t("compare.to_debugger")),
    ),
  );
}
