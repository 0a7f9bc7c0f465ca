// @ts-check
// A small network of parts learns from nothing, and reads the user's digit all the while.

import { Refusal } from "../../backends/calls.js";
import { pad } from "../../views/pad/pad.js";
import { inked } from "../../state/digit.js";
import { h, patch } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed } from "../../maths/format.js";
import { withModel } from "../../hosts/frame/header.js";
import { pageLink } from "../../ui/page-link.js";
import { agreeing } from "../../maths/judgement.js";
import { button } from "../../ui/controls.js";
import { save } from "../../ui/downloads.js";
import { board } from "../../views/guesses/board.js";
import { guessesOf } from "../../views/guesses/guesses.js";
import { choicesOf } from "./choices.js";
import { curves } from "./curves.js";
import { followRun } from "./run.js";
import { transport } from "./transport.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

const PAGES = ["home", "agreement", "routing", "pose", "model"];

/** For its samples and its windows, which every network that is trained here shares. */
export const modelFor = () => "parts";
export const hasOwnNetworks = true;

/** @param {Lab} lab */
export default function train(lab) {
  const { t } = lab.text;
  const choices = choicesOf(lab, () => training.goTo(0));
  const training = followRun(lab, choices.get);
  const latest = follow(
    lab,
    () => {
      const [source, frame] = [inked(lab), training.frame()];
      return source && frame && { source, frame, chosen: choices.get() };
    },
    async ({ source, ...of }) => {
      try {
        return { ...of, ...(await guessesOf(lab, source, of.frame.model)) };
      } catch (error) {
        if (!(error instanceof Refusal && error.code === "run_gone")) throw error;
        training.regain();
        return null;
      }
    },
  );
  const drawing = pad(lab, () => latest()?.trace ?? null, { small: true });

  const words = h("p", { class: "sentence", testid: "sentence" });
  lab.store.watch(
    () => ({ now: latest(), isEmpty: !inked(lab) }),
    ({ now, isEmpty }) => patch(words, now ? sentence(lab, now) : isEmpty && t("home.empty")),
  );
  const point = (/** @type {number | null} */ i) => drawing.mark(lab.model.windows, i);
  const isReplay = lab.backend.transport.replaysTraining;
  return h(
    "div",
    { class: "workbench train" },
    h("section", { class: "card digit", "data-panel": "digit" }, drawing.element),
    h(
      "section",
      { class: "card guesses", "data-panel": "guesses" },
      transport(lab, training),
      words,
      board(lab, latest, () => latest()?.trace.last ?? 0, point, { byInk: true }),
    ),
    h(
      "section",
      { class: "card settings", "data-panel": "choices" },
      isReplay && h("p", { testid: "train-replay" }, lab.text.rich("train.replay")),
      choices.element,
      !isReplay && h("p", { class: "note" }, t("train.repeats")),
    ),
    h(
      "section",
      { class: "card curves", "data-panel": "curves" },
      curves(lab, training),
      h(
        "div",
        { class: "row" },
        !isReplay && result(lab, training),
        h("span", { class: "note credit" }, t("train.credit")),
      ),
    ),
  );
}

/** @param {Lab} lab @param {import("../../views/guesses/guesses.js").Guesses & {frame: {step: number},
 *   chosen: import("./choices.js").Choices}} now */
function sentence({ text: { rich } }, { trace, voters, outputs: [j], frame: { step }, chosen }) {
  const values = {
    step,
    name: trace.names[j],
    n: agreeing(trace, trace.last, voters, j).length,
    all: voters.length,
    c: fixed(Math.max(...voters.map((i) => trace.c[trace.last][i][j]))),
    even: fixed(1 / trace.names.length),
  };
  if (!step) return [rich("train.stories.untrained", values)];
  const isStill = chosen.rule !== "attention" && chosen.iterations === 1;
  const lacks = chosen.draws ? null : chosen.reconstructs ? "no_vote_loss" : "no_decoder";
  const keys = [2 * values.n > values.all ? "agree" : "scattered", isStill ? "one_pass" : "share"];
  return [...keys, lacks].flatMap((key) =>
    key ? [rich(`train.stories.${key}`, values), " "] : [],
  );
}

/** The network that is shown, for the other pages and for keeping.
 * @param {Lab} lab @param {import("./run.js").Training} training */
function result(lab, { frame }) {
  const { t } = lab.text;
  function leave() {
    const now = frame();
    // Its digit comes along, even a sample, since every network here reads the same images.
    if (now) lab.store.commit({ ...withModel(lab, now.model), source: inked(lab) });
  }
  async function download() {
    const now = frame();
    if (now) save(`parts-step-${now.step}.safetensors`, await lab.backend.checkpoint(now.model));
  }
  return [
    h("span", {}, t("train.open_in")),
    ...PAGES.map((page) =>
      pageLink(lab, page, { leave, testid: `open-${page}` }, t(`shell.pages.${page}`)),
    ),
    button(t("train.download"), () => download().catch(lab.report), { testid: "train-download" }),
  ];
}
