// @ts-check
// The story: its chapters, their steps, and what each step shows. steps.toml has the words.

import { h } from "../../ui/h.js";
import { Cost } from "../../views/claims/cost.js";
import { TurnReadout } from "../../views/claims/turning.js";
import { Twins } from "../../views/claims/twins.js";
import {
  NumberTree,
  PartEquation,
  RivalVotes,
  TeachSymbol,
  TurnedNumber,
} from "../../views/scene/figures.js";
import { ChanceAgreement } from "./figures/chance.js";
import {
  AgreeingParts,
  Contest,
  DrawAndTurn,
  LoudVoters,
  TurnedBySlider,
} from "./figures/digit.js";
import { AllSliders, Dimensions } from "./figures/dimensions.js";
import { FaceRouting, FaceVotes } from "./figures/face.js";
import { heaviestLayer, NetworkLayers } from "./figures/layers.js";
import { LossWorkbench, TwoLosses } from "./figures/loss.js";
import { Camera, ThreeMatrices } from "./figures/matrices.js";
import { Squash, TwoNeurons } from "./figures/neuron.js";
import { Onward } from "./figures/onward.js";
import { Equivariance, Jumble, TurnedFace } from "./figures/pooling.js";
import { InverseGraphics, PoseMatrix, Relation } from "./figures/poses.js";
import { AllRules, LikeAttention, Outlier, Procedure } from "./figures/routing.js";
import { ForAndAgainst, Uses, VoteCost } from "./figures/uses.js";

/**
 * @typedef {import("../../ui/h.js").VNode} VNode
 * @typedef {{right: string, values?: import("../../state/text.js").Values}} Answer
 *   The key of the right guess, and the values in its explanation.
 *
 * @typedef {object} Entry
 * @property {() => VNode} figure
 * @property {string} [model]  The figure shows this one, whichever the user has chosen.
 * @property {boolean} [hasDigit]  The figure shows the user's digit.
 * @property {boolean} [hasCanvas]  It has the canvas for that digit too.
 * @property {boolean} [iterates]  It follows the view's iteration.
 * @property {string | ((lab: import("../../state/lab.js").Lab) => Promise<Answer>)} [answer]
 *   To the guess that leads to this step.
 * @property {(keyof typeof FURTHER)[]} [further]  Figures that are one click away.
 * @property {string} [page]  Where there is more of it.
 *
 * @typedef {Entry & {name: string, chapter: string, chapterNumber: number}} Step
 */

/** Each is a panel, with its title in teaching.toml. */
export const FURTHER = {
  "any-angle": () => h(TurnedBySlider, { kinds: ["cnn"] }),
  "turned-face": () => h(TurnedFace),
  "three-matrices": () => h(ThreeMatrices),
  camera: () => h(Camera),
  "moving-peak": () => h(Equivariance),
  "face-or-boat": () => h(FaceRouting),
  "five-votes": () => h(Outlier, { isFull: true }),
  "two-neurons": () => h(TwoNeurons),
  "every-layer": () => h(NetworkLayers, { isFull: true }),
  "every-loss": () => h(LossWorkbench),
  "every-slider": () => h(AllSliders),
  "three-readouts": () => h(TurnReadout, {}),
  "part-equation": () => h(PartEquation),
  "rival-votes": () => h(RivalVotes),
  "four-networks": () => h(TurnedBySlider, { kinds: ["cnn", "capsnet", "poses", "turned_cnn"] }),
  "time-taken": () => h(Cost),
  "for-and-against": () => h(ForAndAgainst),
  "five-votes-three-rules": () => h(AllRules),
  "fields-of-use": () => h(Uses),
};

const ON_MNIST = { model: "mnist", hasDigit: true };

// Addresses hold a step's name, so it must not change.
/** @type {Record<string, Record<string, Entry>>} */
const CHAPTERS = {
  problem: {
    turned: {
      figure: () => h(DrawAndTurn, { kinds: ["cnn"] }),
      ...ON_MNIST,
      hasCanvas: true,
      further: ["any-angle"],
    },
    pooling: { figure: () => h(Jumble), answer: "yes", further: ["turned-face"] },
  },
  poses: {
    matrices: { figure: () => h(PoseMatrix), answer: "no", further: ["three-matrices", "camera"] },
    equivariance: { figure: () => h(Relation), answer: "both", further: ["moving-peak"] },
    graphics: { figure: () => h(InverseGraphics) },
  },
  votes: {
    face: { figure: () => h(FaceVotes), answer: "yes", further: ["face-or-boat"] },
    chance: { figure: () => h(ChanceAgreement) },
  },
  routing: {
    outlier: { figure: () => h(Outlier, {}), further: ["five-votes"] },
    neuron: {
      figure: () => h(Squash, { isClose: true }),
      answer: "depends",
      further: ["two-neurons"],
    },
    procedure: { figure: () => h(Procedure), page: "routing" },
  },
  paper: {
    network: {
      figure: () => h(NetworkLayers, {}),
      ...ON_MNIST,
      answer: heaviestLayer,
      further: ["every-layer"],
      page: "model",
    },
    loss: { figure: () => h(TwoLosses), ...ON_MNIST, answer: "margin", further: ["every-loss"] },
    support: { figure: () => h(LoudVoters), ...ON_MNIST, iterates: true, page: "home" },
    agree: { figure: () => h(AgreeingParts), model: "parts", hasDigit: true, page: "agreement" },
    dimensions: {
      figure: () => h(Dimensions),
      ...ON_MNIST,
      further: ["every-slider"],
      page: "pose",
    },
  },
  test: {
    test: {
      figure: () => h(Contest),
      hasCanvas: true,
      ...ON_MNIST,
      page: "claims",
    },
    why: {
      figure: () => h(TurnReadout, { models: ["mnist", "poses"], from: "vote" }),
      further: ["three-readouts"],
      page: "claims",
    },
  },
  true_poses: {
    poses: {
      figure: () => h(TurnedNumber),
      further: ["part-equation", "rival-votes", "four-networks"],
      page: "scenes",
    },
    tree: { figure: () => h(NumberTree), page: "scenes" },
    symbol: { figure: () => h(TeachSymbol), page: "scenes" },
  },
  since: {
    uses: {
      figure: () => h(VoteCost, {}),
      answer: "more",
      further: ["time-taken", "for-and-against"],
    },
    crowding: { figure: () => h(Twins, { isBrief: true }), ...ON_MNIST, page: "claims" },
    attention: {
      figure: () => h(LikeAttention),
      further: ["five-votes-three-rules", "fields-of-use"],
      page: "rules",
    },
    next: { figure: () => h(Onward), ...ON_MNIST },
  },
};

/** @type {Step[]} */
export const STEPS = Object.entries(CHAPTERS).flatMap(([chapter, steps], n) =>
  Object.entries(steps).map(([name, entry]) => ({ ...entry, name, chapter, chapterNumber: n + 1 })),
);

/** An unknown name stands for the first step. @param {string | null | undefined} name */
export const stepNamed = (name) => STEPS.find((step) => step.name === name) ?? STEPS[0];
