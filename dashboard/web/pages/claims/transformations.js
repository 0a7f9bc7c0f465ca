// @ts-check
// Claim 1: turning, shifting, scaling and shearing a digit.

import { inked, source } from "../../state/digit.js";
import { fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed, signed, whole } from "../../maths/format.js";
import { button, slider } from "../../ui/controls.js";
import { captioned } from "../../ui/picture.js";
import { knob } from "../../state/knobs.js";
import { fairness, leadSentences, leadTable } from "./evidence.js";
import { isCutOff } from "./images.js";
import { askAll, panelOfNetworks } from "./panel.js";

/** @type {Record<string, {step: number, format: (value: number) => string}>} */
const CONTROLS = {
  rotation: { step: 1, format: (value) => `${signed(value, 0)}°` },
  shift: { step: 0.25, format: signed },
  scale: { step: 0.01, format: (value) => `×${fixed(value)}` },
  shear: { step: 0.01, format: signed },
};

/** @type {import("./page.js").Claim} */
export function transformations(lab, evidence, all, isOpen) {
  const { t, rich } = lab.text;
  const name = (/** @type {string} */ change) => t(`claims.transformations.changes.${change}`);
  const corner = t("claims.transformations.corner");
  return {
    finding: [
      ...leadSentences(lab, "claims.transformations.leads", evidence.rows, name),
      ...leadSentences(lab, "claims.transformations.of_parts", evidence.rows, name, "parts"),
    ],
    demonstration: demonstration(lab, evidence.sliders, isOpen),
    table: leadTable(lab, corner, evidence.rows, name),
    method: [
      fairness(lab, all),
      rich("claims.transformations.method", {
        n: whole(evidence.testImages),
        cut: whole(evidence.cutOff),
        changed: whole(evidence.changedImages),
      }),
    ],
  };
}

/**
 * @param {import("../../state/lab.js").Lab} lab
 * @param {Record<string, {min: number, max: number, rest: number}>} ranges
 * @param {() => boolean} isOpen
 */
function demonstration(lab, ranges, isOpen) {
  const { t } = lab.text;
  const controls = Object.entries(ranges).map(([name, { min, max, rest }]) => ({
    ...knob(lab, `claims.${name}`, rest, min, max, CONTROLS[name].step),
    name,
    rest,
  }));
  const sliders = controls.map(({ name, ...control }) => {
    const label = t(`claims.transformations.sliders.${name}`);
    return slider(lab, { label, ...control, ...CONTROLS[name], testid: `claim-${name}` }).element;
  });
  const reset = () => {
    for (const { set, rest } of controls) set(rest);
  };

  const input = captioned(t("claims.input"), "transformed");
  const warning = h("span", { class: "note grow", role: "status", testid: "cut-off" });
  const panel = panelOfNetworks(lab, "transformed", t("claims.transformations.hint"));
  /** @returns {{shift?: number, rotation?: number, scale?: number, shear?: number}} */
  const amounts = () => Object.fromEntries(controls.map(({ name, get }) => [name, get()]));
  follow(
    lab,
    () => (isOpen() && inked(lab) ? { source: source(lab), ...amounts() } : null),
    async ({ source, shift, ...rest }) => {
      const change = { x: shift, ...rest };
      const answers = await askAll(lab, source, [{}, change]);
      const [before, image] = answers[0].images;
      return { image, v: answers.map(({ v }) => v), cutOff: isCutOff(before, change) };
    },
    (reply) => {
      input.show(reply?.image);
      panel.show(reply?.v);
      fill(warning, reply?.cutOff && t("claims.transformations.cut_off"));
    },
  );
  const footer = h(
    "div",
    { class: "row" },
    button(t("claims.reset"), reset, { testid: "claim-reset" }),
    warning,
  );
  return h(
    "div",
    { class: "bench" },
    h("div", { class: "levers" }, sliders, footer),
    input.element,
    panel.element,
  );
}
