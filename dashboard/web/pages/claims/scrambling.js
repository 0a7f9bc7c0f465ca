// @ts-check
// Claim 2: the right parts in the wrong places.

import { derangement, scramble } from "../../maths/changed-images.js";
import { whole } from "../../maths/format.js";
import { base64Of } from "../../maths/image.js";
import { inked } from "../../state/digit.js";
import { knob } from "../../state/knobs.js";
import { button, segments } from "../../ui/controls.js";
import { across, h, note, row, stack, useLab } from "../../ui/h.js";
import { captioned } from "../../ui/picture.js";
import { SideBySide, useAnswers } from "../../views/claims/networks.js";
import { charts, fairness, HowWeKnow, leads, verdict } from "./evidence.js";

const KINDS = ["capsnet", "cnn", "poses", "no_routing", "parts", "turned_cnn"];
const SHUFFLES = 1000;

const tiles = (/** @type {number} */ cuts) => `${cuts}×${cuts}`;

/** @param {import("./evidence.js").Claim} claim */
export function Scrambling(claim) {
  const lab = useLab();
  const { rows, testImages } = claim.evidence;
  const choices = rows.map((/** @type {import("./evidence.js").Row} */ each) => each.test);
  const method = lab.t("claims.scrambling.method", { tested: whole(testImages) });
  return [
    verdict(lab, claim, leads(lab, claim, tiles), leads(lab, claim, tiles, "poses")),
    h(Demonstration, { choices }),
    charts(claim),
    h(HowWeKnow, { ...claim, method: [...fairness(lab, claim), method], testName: tiles }),
  ];
}

/** @param {{choices: number[]}} props */
function Demonstration({ choices }) {
  const lab = useLab();
  const { t } = lab;
  const cuts = knob(lab, "claims.cuts", choices[0], choices[0], Math.max(...choices));
  const shuffle = knob(lab, "claims.shuffle", 0, 0, SHUFFLES);
  const before = useAnswers(KINDS, () => {
    const source = inked(lab);
    return source && { source };
  });
  const now = useAnswers(KINDS, () => {
    const image = before && scramble(before.image, derangement(cuts.get() ** 2, shuffle.get()));
    return image && { source: { pixels: base64Of(image.data) } };
  });
  const options = choices.map((each) => /** @type {const} */ ([each, tiles(each)]));
  const again = () => shuffle.set((shuffle.get() + 1) % SHUFFLES);
  const pictures = across(
    captioned(before?.image, t("claims.scrambling.whole"), "whole"),
    captioned(now?.image, t("claims.scrambling.scrambled"), "scrambled"),
  );
  const controls = row(
    segments(t("claims.axes.tiles"), options, cuts.get(), cuts.set, "cuts"),
    button(t("claims.scrambling.again"), again, { testid: "shuffle" }),
  );
  return h(
    "div",
    { class: "scrambled" },
    stack(pictures, controls, note(t("claims.scrambling.hint"))),
    h(SideBySide, { names: KINDS, now, before, testid: "scrambled" }),
  );
}
