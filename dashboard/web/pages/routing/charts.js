// @ts-check
// The views that are a sentence above two charts.

import { fill, h } from "../../shell/dom.js";
import { fixed, rich, t } from "../../shell/text.js";
import { votes } from "../../shell/votes.js";
import { chart } from "../../widgets/chart.js";
import { followScene, pick } from "./scene.js";

/**
 * @param {string} kind @param {() => boolean} isOpen
 * @param {Record<string, (reply: any) => any>} figures  By test id.
 * @param {(reply: any) => Node} describe
 */
function chartsView(kind, isOpen, figures, describe) {
  const sentence = h("p", { class: "sentence", testid: `${kind}-sentence` });
  const charts = Object.entries(figures).map(([id, from]) => ({ ...chart(id, pick), from }));
  followScene(kind, isOpen, (reply) => {
    fill(sentence, reply ? describe(reply) : t("home.empty"));
    return Promise.all(charts.map(({ show, from }) => show(reply && from(reply))));
  });
  const elements = charts.map(({ element }) => element);
  return h("div", { class: "stack" }, sentence, h("div", { class: "halves tall" }, elements));
}

/** @param {() => boolean} isOpen */
export const votesView = (isOpen) =>
  chartsView(
    "votes",
    isOpen,
    { "votes-winner": (reply) => reply.figures[0], "votes-rival": (reply) => reply.figures[1] },
    (reply) => rich("routing.votes", { n: reply.shown }),
  );

/** @param {() => boolean} isOpen */
export const supportView = (isOpen) =>
  chartsView(
    "support",
    isOpen,
    {
      ...(!votes.file && { "support-map": (/** @type {any} */ reply) => reply.map }),
      "support-voters": (reply) => reply.voters,
    },
    (reply) =>
      rich("routing.support", {
        name: reply.name,
        for: fixed(reply.for, 3),
        against: fixed(-reply.against, 3),
        norm: fixed(reply.norm, 3),
      }),
  );

/** @param {() => boolean} isOpen */
export const convergenceView = (isOpen) =>
  chartsView(
    "convergence",
    isOpen,
    {
      "convergence-lengths": (reply) => reply.lengths,
      "convergence-entropy": (reply) => reply.entropy,
    },
    () => rich("routing.convergence"),
  );
