// @ts-check
// Claim 2: the right parts in the wrong places.

import { base64Of } from "../../maths/image.js";
import { inked } from "../../state/digit.js";
import { h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { whole } from "../../maths/format.js";
import { button, segments } from "../../ui/controls.js";
import { captioned } from "../../ui/picture.js";
import { knob } from "../../state/knobs.js";
import { fairness, leadSentences, leadTable } from "./evidence.js";
import { derangement, scramble } from "./images.js";
import { askAll, panelOfNetworks } from "./panel.js";

const SHUFFLES = 1000;

const tiles = (/** @type {number} */ cuts) => `${cuts}×${cuts}`;

/** @type {import("./page.js").Claim} */
export function scrambling(lab, { rows, testImages }, all, isOpen) {
  const { t, rich } = lab.text;
  const cuts = rows.map((/** @type {import("./evidence.js").Row} */ row) => row.test);
  return {
    finding: [
      ...leadSentences(lab, "claims.scrambling.leads", rows, tiles),
      ...leadSentences(lab, "claims.scrambling.of_parts", rows, tiles, "parts"),
    ],
    demonstration: demonstration(lab, cuts, isOpen),
    table: leadTable(lab, t("claims.scrambling.corner"), rows, tiles),
    method: [fairness(lab, all), rich("claims.scrambling.method", { n: whole(testImages) })],
  };
}

/** @param {import("../../state/lab.js").Lab} lab
 * @param {number[]} choices @param {() => boolean} isOpen */
function demonstration(lab, choices, isOpen) {
  const { t } = lab.text;
  const cuts = knob(lab, "claims.cuts", choices[0], choices[0], Math.max(...choices));
  const shuffle = knob(lab, "claims.shuffle", 0, 0, SHUFFLES);
  const before = captioned(t("claims.scrambling.whole"), "whole");
  const after = captioned(t("claims.scrambling.scrambled"), "scrambled");
  const panel = panelOfNetworks(lab, "scrambled", t("claims.scrambling.hint"));
  const intact = follow(
    lab,
    () => (isOpen() ? inked(lab) : null),
    (source) => askAll(lab, source),
  );
  follow(
    lab,
    () => {
      const answers = intact();
      return answers && { answers, cuts: cuts.get(), seed: shuffle.get() };
    },
    async ({ answers, cuts, seed }) => {
      const [image] = answers[0].images;
      const scrambled = scramble(image, derangement(cuts ** 2, seed));
      const again = await askAll(lab, { pixels: base64Of(scrambled) });
      return { image, scrambled, v: again.map(({ v }, n) => [answers[n].v[0], v[0]]) };
    },
    (reply) => {
      before.show(reply?.image);
      after.show(reply?.scrambled);
      panel.show(reply?.v);
    },
  );
  const options = choices.map((each) => /** @type {[number, string]} */ ([each, tiles(each)]));
  const again = () => shuffle.set((shuffle.get() + 1) % SHUFFLES);
  const controls = h(
    "div",
    { class: "row" },
    segments(lab, t("claims.axes.tiles"), options, cuts.get, cuts.set, "cuts"),
    button(t("claims.scrambling.again"), again, { testid: "shuffle" }),
  );
  const pictures = h("div", { class: "decoded" }, before.element, after.element);
  return h(
    "div",
    { class: "bench wide" },
    h("div", { class: "stack" }, pictures, controls),
    panel.element,
  );
}
