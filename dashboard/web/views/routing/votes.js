// @ts-check
// The winner's votes beside a rival's.

import { fixed } from "../../maths/format.js";
import { addsUp } from "../../maths/support.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { h, note, sentence, stack, useLab, useLast } from "../../ui/h.js";
import { VotePlots } from "../votes/vote-plots.js";
import { isPreview, pickPair, sceneOf } from "./subject.js";

const ARROWS = 12;

/** A brief one has the pictures alone. @param {import("./subject.js").Props & {brief?: boolean}} props */
export function Votes({ trace, brief }) {
  const lab = useLab();
  const [scene, last] = [sceneOf(lab, trace), useLast(trace)];
  const votes = scene && votesOf(lab, scene);
  const plots = h(VotePlots, { votes, testid: "votes" });
  const pictures = h("div", { class: "halves tall" }, plots);
  if (brief) return pictures;
  let words = lab.rich(scene ? `routing.votes.${sentenceOf(scene)}` : "home.empty");
  if (votes?.isPreview) {
    const [[name, length], [other, otherLength]] = votes.outputs.map((j) => [
      votes.trace.names[j],
      fixed(votes.trace.lengths[votes.trace.last][j]),
    ]);
    words = lab.rich("routing.votes.preview", { name, length, other, otherLength });
  }
  const hint = last && !isPreview(lab) && note(lab.rich(`routing.votes.${pictureOf(last)}hint`));
  return stack(sentence(words, "votes-sentence"), pictures, hint);
}

/** @param {import("../../state/lab.js").Lab} lab @param {import("./subject.js").Scene} scene
 * @returns {import("../votes/vote-plots.js").Votes} */
function votesOf(lab, { trace, step, i, j }) {
  const [winner, runnerUp = winner] = trace.ranked();
  const shown = trace.strongest.slice(0, trace.rule.measure === "dot" ? ARROWS : SHOWN_VOTERS);
  const isChosen = lab.view.voter !== null;
  return {
    ...{ trace, voters: [...new Set([...shown, i])], isPreview: isPreview(lab) },
    step: isPreview(lab) ? { c: trace.last, s: trace.last, v: trace.last } : step,
    outputs: [winner, j === winner ? runnerUp : j],
    arrowsName: isPreview(lab) ? "votes_end" : step.c < 0 ? "cast_votes" : "votes",
    accent: (voter) => voter === i && isChosen && lab.colours.positive,
    pick: (voter, output) => pickPair(lab, trace, voter, output),
  };
}

/** Each kind of picture has its own words in the catalogue.
 * @param {import("../../maths/trace.js").Trace} trace */
const pictureOf = ({ rule, variance }) =>
  rule.measure === "dot" ? "" : variance ? "gaussians." : "dots.";

/** What the last line did, as far as we know the rule. @param {import("./subject.js").Scene} scene */
function sentenceOf({ trace, step, j }) {
  const { rule } = trace;
  if (!step.position) return `${pictureOf(trace)}start`;
  if (trace.isFaulty(step.line.number)) return "faulty";
  const name = step.line.assigns;
  if (!name) return "nothing";
  if (trace.variance || name === "c") return pictureOf(trace) + name;
  const isKnown = {
    b: () => rule.addsAgreement,
    s: () => rule.measure === "dot" && addsUp(trace, step.s, j),
    v: () => rule.squashes,
  };
  return isKnown[name]() ? name : `own_${name}`;
}
