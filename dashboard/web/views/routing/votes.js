// @ts-check
// The winner's votes beside a rival's.

import { SHOWN_VOTERS } from "../../maths/trace.js";
import { h, note, sentence, stack, useLab, useLast } from "../../ui/h.js";
import { VotePlots } from "../votes/vote-plots.js";
import { pickPair, sceneOf } from "./subject.js";

const ARROWS = 12;

/** @param {import("./debugger.js").Props} props */
export function Votes({ trace }) {
  const lab = useLab();
  const scene = sceneOf(lab, trace);
  const words = scene ? lab.rich(`routing.votes.${sentenceOf(scene)}`) : lab.t("home.empty");
  const plots = h(VotePlots, { votes: scene && votesOf(lab, scene), testid: "votes" });
  return stack(
    sentence(words, "votes-sentence"),
    h("div", { class: "halves tall" }, plots),
    note(lab.rich(`routing.votes.${useLast(trace)?.variance ? "gaussians.hint" : "hint"}`)),
  );
}

/** @param {import("../../state/lab.js").Lab} lab @param {import("./subject.js").Scene} scene
 * @returns {import("../votes/vote-plots.js").Votes} */
function votesOf(lab, { trace, step, i, j }) {
  const [winner, runnerUp] = trace.ranked();
  const shown = trace.strongest.slice(0, trace.variance ? SHOWN_VOTERS : ARROWS);
  const isChosen = lab.view.voter !== null;
  return {
    ...{ trace, step, voters: [...new Set([...shown, i])] },
    outputs: [winner, j === winner ? runnerUp : j],
    arrowsName: step.c < 0 ? "cast_votes" : "votes",
    accent: (voter) => voter === i && isChosen && lab.colours.positive,
    pick: (voter, output) => pickPair(lab, trace, voter, output),
  };
}

/** What the last line did, as far as we know the rule. @param {import("./subject.js").Scene} scene */
function sentenceOf({ trace: { variance, rule }, step }) {
  const name = step.position ? (step.line.assigns ?? "v") : "start";
  if (variance) return `gaussians.${name}`;
  const isUnknown = (name === "b" && !rule.addsAgreement) || (name === "v" && !rule.squashes);
  return isUnknown ? `own_${name}` : name;
}
