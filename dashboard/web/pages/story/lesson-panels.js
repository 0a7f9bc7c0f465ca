// @ts-check
// The story was once eight lessons, and course notes still embed their panels.

import { h } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { Squash } from "./figures/neuron.js";
import { VoteCost } from "./figures/uses.js";
import { Prose } from "./further.js";
import { Guess } from "./guess.js";
import { FURTHER, stepNamed } from "./steps.js";

/** Each lesson's "playground", "playground-2" and "playground-3".
 * @type {Record<string, (() => import("../../ui/h.js").VNode)[]>} */
const PLAYGROUNDS = {
  pooling: [FURTHER["turned-face"]],
  matrices: [FURTHER["three-matrices"], FURTHER.camera],
  equivariance: [FURTHER["moving-peak"]],
  neuron: [() => h(Squash, {}), FURTHER["two-neurons"]],
  face: [FURTHER["five-votes"], FURTHER["face-or-boat"], FURTHER["five-votes-three-rules"]],
  network: [FURTHER["every-layer"]],
  loss: [FURTHER["every-loss"]],
  uses: [
    () => h(VoteCost, { fromPaper: true }),
    FURTHER["for-and-against"],
    FURTHER["fields-of-use"],
  ],
};

/** @param {{lesson: string}} props */
export function LessonPanels({ lesson }) {
  const [step, figures = []] = [stepNamed(lesson), PLAYGROUNDS[lesson]];
  const playgrounds = figures.map((figure, n) =>
    h(Panel, { name: n ? `playground-${n + 1}` : "playground" }, figure()),
  );
  return h(
    "div",
    { class: "stack further" },
    step.answer && h(Panel, { name: "question", isStill: true }, h(Guess, { step })),
    playgrounds,
    h(
      Panel,
      { name: "text", class: "prose", isStill: true },
      h("div", { class: "stack" }, h(Prose, { step })),
    ),
  );
}
