// @ts-check
// Taking things away from the network. What is taken applies to the whole page.

import { range, toggled } from "../../maths/numbers.js";
import { defaultsOf, MAX_SILENCED } from "../../state/view.js";
import { button, checkbox } from "../../ui/controls.js";
import { grow, h, row, stack, useLab } from "../../ui/h.js";
import { Picture } from "../../ui/picture.js";
import { PinButtons } from "../pad/pin.js";
import { changesOf, sceneOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Props} Props
 * @typedef {"voters" | "types" | "cells"} Group
 */

const STRONGEST = 10;

/** @param {Lab} lab @param {Partial<import("../../backends/calls.js").WhatIf>} changes */
const suppose = ({ view, act }, changes) => act({ whatIf: { ...view.whatIf, ...changes } });

/** @param {Lab} lab @param {Group} name @param {number} index */
const flip = (lab, name, index) => suppose(lab, { [name]: toggled(lab.view.whatIf[name], index) });

/** Stays in view on every tab, so that nobody takes a changed network for the real one.
 * @param {Props} props */
export function WhatIfBanner({ trace }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const chosen = Object.entries(view.whatIf).flatMap(([name, value]) => {
    const n = Array.isArray(value) ? value.length : Number(value);
    return n ? [t(`routing.what_if.active.${name}`, { n })] : [];
  });
  // A file may have been changed before it was saved.
  const active = chosen.length || !trace ? chosen : changesOf(lab, trace);
  if (!active.length) return null;
  const restore = () => act(defaultsOf("whatIf"));
  return h(
    "div",
    { class: "row banner", testid: "what-if-banner" },
    grow(active.join(" · ")),
    chosen.length > 0 && button(t("routing.what_if.restore"), restore, { testid: "restore" }),
  );
}

/** @param {Props} props */
export function WhatIfControls({ trace }) {
  const lab = useLab();
  const { view, can, t, rich } = lab;
  const { voters } = view.whatIf;
  const i = sceneOf(lab, trace)?.i;
  const heard = trace?.strongest.filter((each) => !trace.changes.silenced.includes(each)) ?? [];

  /** @param {"routingOff" | "untrained"} name */
  const option = (name) =>
    checkbox(
      rich(`routing.what_if.${name}`),
      view.whatIf[name],
      (on) => suppose(lab, { [name]: on }),
      {
        testid: name,
      },
    );
  /** @param {string} name @param {number[]} more */
  function silencer(name, more) {
    const all = [...new Set([...voters, ...more])].slice(0, MAX_SILENCED);
    const label = t(`routing.what_if.${name}`, { i: i ?? "–", n: trace ? more.length : "–" });
    const look = { testid: `silence-${name}`, dimmed: all.length === voters.length };
    return button(label, () => suppose(lab, { voters: all }), look);
  }
  const restorers = voters.map((each) =>
    button(`${each} ✕`, () => flip(lab, "voters", each), {
      "aria-label": t("routing.what_if.restore_voter", { i: each }),
      testid: `restore-${each}`,
    }),
  );
  return stack(
    h("div", { class: "options" }, option("routingOff"), can.decode && option("untrained")),
    h("h3", {}, t("routing.what_if.voters")),
    row(
      silencer("voter", i === undefined ? [] : [i]),
      silencer("strongest", heard.slice(0, STRONGEST)),
    ),
    h("div", { class: "row restorers", testid: "silenced-voters" }, restorers),
    can.decode && h(Switches, { trace }),
    can.draw && [h("h3", {}, t("routing.what_if.compare")), h(PinButtons)],
  );
}

/** A switch for each place on the image, and for each capsule type. @param {Props} props */
function Switches({ trace }) {
  const lab = useLab();
  const { t, model } = lab;
  const { grid, types, size, stride } = model.windows;
  /** @param {Group} name @param {number} index @param {string} label */
  const toggle = (name, index, label, face = "") =>
    button(face, () => flip(lab, name, index), {
      ...{ "aria-label": label, title: label, testid: `${name}-${index}` },
      "aria-pressed": lab.view.whatIf[name].includes(index),
    });
  const cells = range(grid ** 2).map((cell) => {
    const place = { row: Math.floor(cell / grid), column: cell % grid };
    return toggle("cells", cell, t("routing.what_if.cell", place));
  });
  const kinds = range(types).map((type) =>
    toggle("types", type, t("routing.what_if.type", { type }), `${type}`),
  );
  // Each button sits on the middle of its capsules' window, so the image is cut to those middles.
  const percent = 100 / (stride * grid);
  const style = `width:${model.size * percent}%;margin:${((stride - size) / 2) * percent}%`;
  const backdrop = h(Picture, { image: trace?.image, style });
  return h(
    "div",
    { class: "silencers" },
    h("h3", {}, t("routing.what_if.region")),
    h("h3", {}, t("routing.what_if.types")),
    h("div", { class: "region", style: `--grid:${grid}` }, backdrop, h("div", {}, cells)),
    h("div", { class: "types" }, kinds),
  );
}
