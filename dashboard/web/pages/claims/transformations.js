// @ts-check
// Claim 1: turning, shifting, scaling and shearing a digit.

import { inked } from "../../draw/source.js";
import { fill, h } from "../../shell/dom.js";
import { follow } from "../../shell/follow.js";
import { fixed, percent, rich, signed, t, whole } from "../../shell/text.js";
import { button, slider } from "../../widgets/controls.js";
import { captioned } from "../../widgets/image.js";
import { knob } from "../../widgets/knobs.js";
import { fairness, KINDS, leadSentences, leadTable } from "./evidence.js";
import { panelOfNetworks } from "./panel.js";

/** @type {Record<string, {step: number, format: (value: number) => string}>} */
const CONTROLS = {
  rotation: { step: 1, format: (value) => `${signed(value, 0)}°` },
  shift: { step: 0.25, format: signed },
  scale: { step: 0.01, format: (value) => `×${fixed(value)}` },
  shear: { step: 0.01, format: signed },
};

/** @type {import("./page.js").Claim} */
export function transformations(evidence, all, isOpen) {
  const name = (/** @type {string} */ change) => t(`claims.transformations.changes.${change}`);
  const corner = t("claims.transformations.corner");
  return {
    finding: leadSentences("claims.transformations.leads", evidence.rows, name),
    demonstration: demonstration(evidence.sliders, isOpen),
    table: leadTable(corner, KINDS, evidence.rows, name, (value) => percent(value, 1)),
    method: [
      fairness(all),
      rich("claims.transformations.method", {
        n: whole(evidence.testImages),
        cut: whole(evidence.cutOff),
        changed: whole(evidence.changedImages),
      }),
    ],
  };
}

/**
 * @param {Record<string, {min: number, max: number, rest: number}>} ranges
 * @param {() => boolean} isOpen
 */
function demonstration(ranges, isOpen) {
  const controls = Object.entries(ranges).map(([name, { min, max, rest }]) => ({
    ...knob(`claims.${name}`, rest, min, max, CONTROLS[name].step),
    name,
    rest,
  }));
  const sliders = controls.map(({ name, ...control }) => {
    const label = t(`claims.transformations.sliders.${name}`);
    return slider({ label, ...control, ...CONTROLS[name], testid: `claim-${name}` }).element;
  });
  const reset = () => {
    for (const { set, rest } of controls) set(rest);
  };

  const input = captioned(t("claims.input"), "transformed");
  const warning = h("span", { class: "note grow", role: "status", testid: "cut-off" });
  const panel = panelOfNetworks("transformed", t("claims.transformations.hint"));
  const amounts = () => Object.fromEntries(controls.map(({ name, get }) => [name, get()]));
  follow(
    "claimTransformed",
    () => (isOpen() && inked() ? { source: inked(), ...amounts() } : null),
    (reply) => {
      input.show(reply?.image);
      panel.show(reply?.lengths);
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
