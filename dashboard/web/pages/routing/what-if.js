// @ts-check
// Taking things away from the network. What is taken applies to the whole page.

import { pinButtons } from "../../draw/pin.js";
import { context } from "../../shell/context.js";
import { attr, fill, h, range } from "../../shell/dom.js";
import { update, view, watch } from "../../shell/store.js";
import { fixed, rich, t } from "../../shell/text.js";
import { votes } from "../../shell/votes.js";
import { chart } from "../../widgets/chart.js";
import { button, checkbox } from "../../widgets/controls.js";
import { paint, picture } from "../../widgets/image.js";
import { followScene, pick } from "./scene.js";

/** @typedef {"voters" | "types" | "cells"} Group */

const MAX_VOTERS = 2000; // as in view.py

/** @param {Partial<typeof view.whatIf>} changes */
const suppose = (changes) => update({ whatIf: { ...view.whatIf, ...changes } });

/** @param {number[]} more */
const silenceVoters = (more) =>
  suppose({ voters: [...new Set([...view.whatIf.voters, ...more])].slice(0, MAX_VOTERS) });

/** @param {Group} group @param {number} index @param {string} label @param {string} text */
function toggle(group, index, label, text) {
  const isOff = () => view.whatIf[group].includes(index);
  const flip = () => {
    const others = view.whatIf[group].filter((each) => each !== index);
    suppose({ [group]: isOff() ? others : [...others, index] });
  };
  const control = button(text, flip, {
    "aria-label": label,
    title: label,
    testid: `${group}-${index}`,
  });
  watch(isOff, (off) => attr(control, { "aria-pressed": off }));
  return control;
}

/** Stays in view on every tab, so that nobody takes a changed network for the real one. */
export function whatIfBanner() {
  const text = h("span", { class: "grow" });
  const restore = button(
    t("routing.what_if.restore"),
    () => suppose(context.setup.defaults.whatIf),
    {
      testid: "restore",
    },
  );
  const element = h("div", { class: "row banner", testid: "what-if-banner" }, text, restore);
  watch(
    () => view.whatIf,
    (whatIf) => {
      const active = Object.entries(whatIf).flatMap(([name, value]) => {
        const n = Array.isArray(value) ? value.length : Number(value);
        return n ? [t(`routing.what_if.active.${name}`, { n })] : [];
      });
      element.hidden = !active.length;
      fill(text, active.join(" · "));
    },
  );
  return element;
}

/** @param {() => boolean} isOpen */
export function whatIfView(isOpen) {
  const { grid, types, size, window: side } = context.model;
  const lengths = chart("what-if-lengths", pick);
  const outcomes = h("div", { class: "outcomes" });
  const backdrop = picture("");
  /** @type {{voter: number, strongest: number[]} | null} */
  let latest = null;

  const one = button("", () => latest && silenceVoters([latest.voter]), {
    testid: "silence-voter",
  });
  const many = button("", () => latest && silenceVoters(latest.strongest), {
    testid: "silence-strongest",
  });
  followScene(
    "whatIf",
    isOpen,
    (reply) => {
      latest = reply;
      fill(one, t("routing.what_if.voter", { i: reply?.voter ?? "–" }));
      fill(many, t("routing.what_if.strongest", { n: reply?.strongest.length ?? "–" }));
      paint(backdrop, reply?.outcomes.as_is.image);
      fill(outcomes, Object.entries(reply?.outcomes ?? {}).map(outcome));
      return lengths.show(reply?.lengths);
    },
    () => ({ pinned: view.pinned }),
  );

  /** @param {"routingOff" | "untrained"} name */
  const option = (name) =>
    checkbox(
      rich(`routing.what_if.${name}`),
      () => view.whatIf[name],
      (on) => suppose({ [name]: on }),
      { testid: name },
    );
  const cells = range(grid * grid).map((cell) => {
    const label = t("routing.what_if.cell", { row: Math.floor(cell / grid), column: cell % grid });
    return toggle("cells", cell, label, "");
  });
  // Each button sits on the middle of its capsules' window, so the image is cut to those middles.
  const shown = 2 * grid;
  const zoom = `width:${(100 * size) / shown}%;margin:${(-100 * (side / 2 - 1)) / shown}%`;
  const ofTheNetwork = () => [
    h(
      "div",
      { class: "silencers" },
      h("h3", {}, t("routing.what_if.region")),
      h("h3", {}, t("routing.what_if.types")),
      h(
        "div",
        { class: "region", style: `--grid:${grid}` },
        attr(backdrop, { style: zoom }),
        h("div", {}, cells),
      ),
      h(
        "div",
        { class: "types" },
        range(types).map((type) =>
          toggle("types", type, t("routing.what_if.type", { type }), `${type}`),
        ),
      ),
    ),
    h("h3", {}, t("routing.what_if.compare")),
    pinButtons(),
  ];

  const controls = h(
    "div",
    { class: "stack" },
    h("div", { class: "options" }, option("routingOff"), !votes.file && option("untrained")),
    h("h3", {}, t("routing.what_if.voters")),
    h("div", { class: "row" }, one, many),
    !votes.file && ofTheNetwork(),
  );
  return h(
    "div",
    { class: "halves what-if" },
    controls,
    h("div", { class: "stack" }, outcomes, lengths.element),
  );
}

/** @param {[string, any]} entry */
function outcome([scene, { image, winner, length, coupling }]) {
  const values = { name: winner, length: fixed(length), coupling: fixed(coupling) };
  return h(
    "div",
    { testid: `outcome-${scene}` },
    image && picture("", image),
    h("h3", {}, t(`figures.scenes.${scene}`)),
    h("p", { class: "note" }, rich("routing.what_if.outcome", values)),
  );
}
