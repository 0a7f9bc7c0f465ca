// @ts-check
// The pose lab.

import { pad } from "../../draw/pad.js";
import { followSight } from "../../draw/sight.js";
import { replace } from "../../draw/source.js";
import { attr, clamp, fill, h } from "../../shell/dom.js";
import { update, view, watch } from "../../shell/store.js";
import { signed, t } from "../../shell/text.js";
import { capsuleControls } from "../../widgets/capsule.js";
import { divergingScale } from "../../widgets/colours.js";
import { button, checkbox, dimWhen, slider, tabs } from "../../widgets/controls.js";
import { captioned } from "../../widgets/image.js";
import { equivarianceView } from "./equivariance.js";
import { morphView } from "./morph.js";
import { sweepView } from "./sweep.js";

/** @typedef {ReturnType<typeof capsuleControls>} Capsule */

export default function pose() {
  const drawing = pad({ small: true });
  const capsule = capsuleControls(followSight(drawing));
  const { latest } = capsule;

  const difference = captioned(t("pose.difference"), "difference");
  const invitation = h("p", { class: "note over" }, t("pose.no_difference"));
  difference.element.prepend(invitation);
  const toColour = divergingScale();
  watch(
    () => latest.decoded?.difference,
    (pixels) => difference.show(pixels, (byte) => toColour(byte / 127.5 - 1)),
  );
  watch(
    () => view.offsets.some(Boolean),
    (moved) => attr(invitation, { hidden: moved }),
  );

  const feedBack = () => latest.decoded && replace({ pixels: latest.decoded.changed });
  const options = h(
    "div",
    { class: "row" },
    checkbox(
      t("pose.hold"),
      () => view.holdLength,
      (holdLength) => update({ holdLength }),
      { testid: "hold-length" },
    ),
    h("span", { class: "grow" }),
    dimWhen(button(t("pose.feed_back"), feedBack, { testid: "feed-back" }), () => !latest.decoded),
  );

  const views = { sweep: sweepView, morph: morphView, equivariance: equivarianceView };
  return h(
    "div",
    { class: "workbench pose" },
    h("section", { class: "card subject" }, drawing.element),
    h(
      "section",
      { class: "card controls" },
      h(
        "div",
        { class: "results" },
        h("div", { class: "decoded" }, capsule.original, capsule.changed, difference.element),
        namedControls(capsule),
      ),
      capsule.bar,
      capsule.sliders,
      options,
    ),
    tabs(
      Object.entries(views).map(([name, build]) => ({
        name,
        title: t(`pose.tabs.${name}`),
        build: (isOpen) => build(capsule, isOpen),
      })),
      () => view.poseTab,
      (poseTab) => update({ poseTab }),
    ),
  );
}

/** Each moves all the sliders at once, along a direction that the server fitted. @param {Capsule} capsule */
function namedControls({ latest, offsets }) {
  const sliders = ["thicker", "slanted", "wider"].map((name, index, all) =>
    slider({
      label: t(`pose.named.${name}`),
      min: -3,
      max: 3,
      step: 0.05,
      rest: 0,
      get: () => view.named[index] ?? 0,
      set(amount) {
        const direction = latest.real?.directions[index];
        if (!direction) return;
        const named = all.map((_, each) => view.named[each] ?? 0);
        const moved = offsets().map((offset, d) => offset + (amount - named[index]) * direction[d]);
        const tidy = moved.map((offset) => clamp(Number(offset.toFixed(6)), -10, 10));
        update({ named: named.with(index, amount), offsets: tidy });
      },
      format: (amount) => `${signed(amount, 1)} σ`,
      testid: `named-${name}`,
    }),
  );
  const note = h("p", { class: "note" });
  watch(
    () => [latest.real?.count, latest.meanings.length],
    ([n, known]) => {
      for (const { input } of sliders) input.disabled = !n;
      fill(note, n ? t("pose.named.fitted", { n }) : Boolean(known) && t("pose.named.no_data"));
    },
  );
  return h(
    "div",
    { class: "named" },
    sliders.map(({ element }) => element),
    note,
  );
}
