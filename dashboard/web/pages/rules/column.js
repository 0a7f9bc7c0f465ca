// @ts-check
// What one rule makes of the digit: its answer, its parts' guesses, and its votes.

import { claimOfRule, marksOf, SHOWN_PARTS } from "../../maths/board.js";
import { fixed, percent } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { chosenIteration, inked, withModel } from "../../state/digit.js";
import { grow, h, note, row, useLab, useMemo } from "../../ui/h.js";
import { PageLink } from "../../ui/page-link.js";
import { Picture } from "../../ui/picture.js";
import { GuessArrows } from "../../views/guesses/arrows.js";
import { ofPart, tick } from "../../views/guesses/board.js";
import { picturesOf } from "../../views/guesses/pictures.js";
import { said } from "../../views/guesses/sentence.js";

/** All of it is about the digit that wins in the end, even while another leads.
 * @param {{model: import("../../backends/calls.js").Model,
 *   guesses: import("../../views/guesses/guesses.js").Guesses | null}} props */
export function Column({ model, guesses }) {
  const lab = useLab();
  const { t, rich, text } = lab;
  const { name: rule, measure, loops } = model.rule;
  const k = guesses ? chosenIteration(lab, guesses.trace) : 0;
  const pictures = useMemo(() => guesses && picturesOf(lab, guesses), [guesses]);
  const marks = guesses && marksOf(guesses, k)[0];

  const tiles = range(SHOWN_PARTS).map((slot) => {
    const c = marks?.couplings[slot];
    const share = { class: "share", style: `--c:${c ?? 0}`, testid: `c-${rule}-${slot}` };
    return h(
      "div",
      ofPart(lab, guesses, k, slot),
      h(Picture, { image: pictures?.guesses[0][slot] }),
      tick(marks?.verdicts[slot]),
      h("span", share, c !== undefined && fixed(c)),
    );
  });
  const consensus = { image: pictures?.wholes[0][k], label: t("agreement.together") };
  const whole = h(
    "div",
    { class: "whole" },
    h(Picture, { ...consensus, testid: `consensus-${rule}` }),
    h("strong", { testid: `answer-${rule}` }, marks?.name),
  );
  const lengths = guesses && said(lab, "compare.says", [claimOfRule(guesses, k)]);
  const rate = model.measured?.errorRate;
  const error = rate != null && t("compare.error", { model: model.name, error: percent(rate, 2) });
  // The digit comes along, even a sample, since all these networks read the same images.
  const carrying = () => ({ ...withModel(lab, model.name), source: inked(lab) });
  return h(
    "div",
    { class: "stack rule-column", testid: `rule-${rule}` },
    h("h2", {}, text.ruleName(rule)),
    h("p", { class: "idea" }, rich(`compare.ideas.${loops ? measure : "no_loop"}`)),
    h("div", { class: "guess-grid" }, whole, tiles),
    h("p", { class: "note lengths", testid: `lengths-${rule}` }, lengths),
    h(GuessArrows, { guesses, testid: rule }),
    row(
      grow(note(error)),
      h(PageLink, { to: "routing", carrying, testid: `debug-${rule}` }, t("compare.to_debugger")),
    ),
  );
}
