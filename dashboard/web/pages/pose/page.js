// @ts-check
// The pose lab.

import { base64Of } from "../../maths/image.js";
import { pad } from "../../views/pad/pad.js";
import { followDigit } from "../../views/pad/reading.js";
import { replace } from "../../state/digit.js";
import { clamp } from "../../maths/numbers.js";
import { attr, fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { signed } from "../../maths/format.js";
import { plus } from "../../maths/vectors.js";
import { capsuleControls } from "../../views/capsule.js";
import { diverging } from "../../ui/colours.js";
import { button, checkbox, dimWhen, slider, tabs } from "../../ui/controls.js";
import { captioned } from "../../ui/picture.js";
import { equivarianceView } from "./equivariance.js";
import { morphView } from "./morph.js";
import { sweepView } from "./sweep.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {ReturnType<typeof capsuleControls> &
 *   {real: () => import("../../backends/calls.js").RealPoses | null | undefined}} Capsule
 *   `real` is null where the model has no real examples of the class, and undefined until known.
 * @typedef {(lab: Lab, capsule: Capsule, isOpen: () => boolean) => Node} Tab
 */

/** @param {Lab} lab */
export default function pose(lab) {
  const { view, update, watch } = lab.store;
  const { t } = lab.text;
  const latest = followDigit(lab);
  const controls = capsuleControls(lab, latest);
  const { chosen, decoded } = controls;
  const classes = follow(
    lab,
    () => true,
    () => lab.backend.results({ of: "poses" }),
  );
  const capsule = { ...controls, real: () => classes()?.poses[chosen()?.output ?? -1] };

  const difference = captioned(t("pose.difference"), "difference");
  const invitation = h("p", { class: "note over" }, t("pose.no_difference"));
  difference.element.prepend(invitation);
  const toColour = diverging(lab.colours);
  watch(decoded, (images) =>
    difference.show(
      images?.changed.map((byte, at) => (byte - images.original[at] + 256) / 2),
      (byte) => toColour((byte - 128) / 128),
    ),
  );
  watch(
    () => view.offsets.some(Boolean),
    (moved) => attr(invitation, { hidden: moved }),
  );

  function feedBack() {
    const images = decoded();
    if (images) replace(lab, { pixels: base64Of(images.changed) });
  }
  const options = h(
    "div",
    { class: "row" },
    checkbox(
      lab,
      t("pose.hold"),
      () => view.holdLength,
      (holdLength) => update({ holdLength }),
      { testid: "hold-length" },
    ),
    h("span", { class: "grow" }),
    dimWhen(lab, button(t("pose.feed_back"), feedBack, { testid: "feed-back" }), () => !decoded()),
  );

  const views = { sweep: sweepView, morph: morphView, equivariance: equivarianceView };
  return h(
    "div",
    { class: "workbench pose" },
    h(
      "section",
      { class: "card subject", "data-panel": "digit" },
      pad(lab, latest, { small: true }).element,
    ),
    h(
      "section",
      { class: "card controls", "data-panel": "controls" },
      h(
        "div",
        { class: "results" },
        h("div", { class: "decoded" }, capsule.original, capsule.changed, difference.element),
        namedControls(lab, capsule),
      ),
      capsule.bar,
      capsule.sliders,
      options,
    ),
    tabs(
      lab,
      Object.entries(views).map(([name, build]) => ({
        name,
        title: t(`pose.tabs.${name}`),
        build: (isOpen) => build(lab, capsule, isOpen),
      })),
      () => view.poseTab,
      (poseTab) => update({ poseTab }),
    ),
  );
}

/** Each moves all the sliders at once, along a direction fitted to real examples.
 * @param {Lab} lab @param {Capsule} capsule */
function namedControls(lab, { real, offsets }) {
  const { view, update, watch } = lab.store;
  const { t } = lab.text;
  const sliders = ["thicker", "slanted", "wider"].map((name, index, all) =>
    slider(lab, {
      label: t(`pose.named.${name}`),
      min: -3,
      max: 3,
      step: 0.05,
      rest: 0,
      get: () => view.named[index] ?? 0,
      set(amount) {
        const direction = real()?.directions[index];
        if (!direction) return;
        const named = all.map((_, each) => view.named[each] ?? 0);
        const moved = plus(offsets(), direction, amount - named[index]);
        const tidy = moved.map((offset) => clamp(Number(offset.toFixed(6)), -10, 10));
        update({ named: named.with(index, amount), offsets: tidy });
      },
      format: (amount) => `${signed(amount, 1)} σ`,
      testid: `named-${name}`,
    }),
  );
  const note = h("p", { class: "note" });
  watch(real, (poses) => {
    for (const { input } of sliders) input.disabled = !poses;
    const lacking = poses === null && t("pose.named.no_data");
    fill(note, poses ? t("pose.named.fitted", { n: poses.count }) : lacking);
  });
  return h(
    "div",
    { class: "named" },
    sliders.map(({ element }) => element),
    note,
  );
}
