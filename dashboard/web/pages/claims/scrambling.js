// @ts-check
// Claim 2: the right parts in the wrong places.

import { inked } from "../../draw/source.js";
import { h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { fixed, rich, t, whole } from "../../shell/text.js";
import { button, segments } from "../../widgets/controls.js";
import { captioned } from "../../widgets/image.js";
import { knob } from "../../widgets/knobs.js";
import { fairness, KINDS, leadSentences, leadTable } from "./evidence.js";
import { panelOfNetworks } from "./panel.js";

const SHUFFLES = 1000;

const tiles = (/** @type {number} */ cuts) => `${cuts}×${cuts}`;

/** @type {import("./page.js").Claim} */
export function scrambling({ rows, testImages }, all, isOpen) {
  const cuts = rows.map((/** @type {import("./evidence.js").Row} */ row) => row.test);
  return {
    finding: leadSentences("claims.scrambling.leads", rows, tiles),
    demonstration: demonstration(cuts, isOpen),
    table: leadTable(t("claims.scrambling.corner"), KINDS, rows, tiles, (value) => fixed(value, 3)),
    method: [fairness(all), rich("claims.scrambling.method", { n: whole(testImages) })],
  };
}

/** @param {number[]} choices @param {() => boolean} isOpen */
function demonstration(choices, isOpen) {
  const cuts = knob("claims.cuts", choices[0], choices[0], Math.max(...choices));
  const shuffle = knob("claims.shuffle", 0, 0, SHUFFLES);
  const before = captioned(t("claims.scrambling.whole"), "whole");
  const after = captioned(t("claims.scrambling.scrambled"), "scrambled");
  const panel = panelOfNetworks("scrambled", t("claims.scrambling.hint"));
  const settings = () => ({ cuts: cuts.get(), shuffle: shuffle.get() });
  follow(
    "claimScrambled",
    () => (isOpen() && inked() ? { source: inked(), ...settings() } : null),
    (reply) => {
      before.show(reply?.whole);
      after.show(reply?.scrambled);
      panel.show(reply?.lengths);
    },
  );
  const options = choices.map((each) => /** @type {[number, string]} */ ([each, tiles(each)]));
  const again = () => shuffle.set((shuffle.get() + 1) % SHUFFLES);
  const controls = h(
    "div",
    { class: "row" },
    segments(t("claims.axes.tiles"), options, cuts.get, cuts.set, "cuts"),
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
