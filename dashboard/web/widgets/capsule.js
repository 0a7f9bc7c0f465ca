// @ts-check
// One output capsule's sliders, and what the decoder draws from them.

import { ask } from "../shell/channel.js";
import { context } from "../shell/context.js";
import { fill, h, range } from "../shell/dom.js";
import { follow } from "../shell/follow.js";
import { update, view, watch } from "../shell/store.js";
import { fixed, signed, t } from "../shell/text.js";
import { button, dimWhen, select, slider } from "./controls.js";
import { captioned } from "./image.js";

/**
 * @typedef {{label: string, effects: number[]}} Meaning
 * @typedef {{count: number, spread: number[], directions: number[][]}} RealPoses
 * @typedef {{original: string, changed: string, difference: string, vector: number[],
 *   length: number}} Decoded
 */

const REACH = 0.5;

/** The class that an output of null stood for when the sliders were last shown.
 * @type {number | null} */
let longest = null;

/** @param {() => import("../draw/sight.js").Sight | null} sight */
export function capsuleControls(sight) {
  const { names, dimensions } = context.model;

  /** The fields that every request about the chosen capsule starts with. */
  function chosen() {
    const now = sight();
    if (!now) return null;
    const output = view.output !== null && view.output < names.length ? view.output : now.winner;
    return { vector: now.v[output], output };
  }

  const offsets = () => range(dimensions).map((d) => view.offsets[d] ?? 0);
  const reset = () => update({ offsets: [], named: [] });
  const resetButton = button(t("home.reset"), reset, { testid: "pose-reset" });
  dimWhen(resetButton, () => !view.offsets.some(Boolean));

  longest = null;
  watch(
    () => sight()?.winner ?? longest,
    (winner) => {
      const overtaken = longest !== null && view.output === null;
      longest = winner;
      if (overtaken) reset();
    },
  );

  const picker = select(t("home.capsule"), (value) => chooseOutput(value ? Number(value) : null), {
    testid: "capsule",
  });
  watch(
    () => [sight()?.winner, view.output],
    ([winner, output]) => {
      const automatic = t("home.longest", { name: winner == null ? "–" : names[winner] });
      picker.show([["", automatic], ...names.map((name, j) => [j, name])], output ?? "");
    },
  );

  const labels = range(dimensions).map((d) =>
    h("span", { class: "meaning", testid: `meaning-${d}` }),
  );
  const sliders = labels.map((meaning, d) =>
    slider({
      label: h("span", {}, h("b", {}, d), " ", meaning),
      min: -REACH,
      max: REACH,
      step: 0.005,
      rest: 0,
      get: () => view.offsets[d] ?? 0,
      set: (value) => update({ offsets: offsets().with(d, value) }),
      format: null,
      testid: `pose-slider-${d}`,
    }),
  );

  const original = captioned(t("home.original"), "unperturbed");
  const changed = captioned(t("home.changed"), "reconstruction");
  const length = h("span", { class: "note", testid: "pose-length" });

  /** @type {{decoded: Decoded | null, meanings: Meaning[], real: RealPoses | null}} */
  const latest = { decoded: null, meanings: [], real: null };
  follow(
    "decode",
    () => chosen() && { ...chosen(), offsets: view.offsets, holdLength: view.holdLength },
    (/** @type {Decoded | null} */ decoded) => {
      latest.decoded = decoded;
      original.show(decoded?.original);
      changed.show(decoded?.changed);
      fill(length, decoded && t("home.length", { length: fixed(decoded.length) }));
      sliders.forEach(({ readout, input }, d) => {
        fill(readout, decoded && signed(decoded.vector[d]));
        input.disabled = !decoded;
      });
      update();
    },
    {
      via: async (kind, request) => {
        const now = sight();
        const atRest = now && now.winner === chosen()?.output && !view.offsets.some(Boolean);
        return atRest ? now.decoded : ask(kind, request);
      },
    },
  );
  // Labels that changed with every move of the pen could not be read.
  follow(
    "meanings",
    chosen,
    (reply) => {
      Object.assign(latest, reply ?? { meanings: [], real: null });
      labels.forEach((label, d) => {
        const name = latest.meanings[d]?.label;
        fill(label, name && t(`pose.meanings.${name}`));
        label.classList.toggle("mixed", name === "mixed");
      });
      update();
    },
    { settle: 150 },
  );

  return {
    chosen,
    offsets,
    latest,
    original: original.element,
    changed: changed.element,
    bar: h(
      "div",
      { class: "row" },
      h("label", { class: "row" }, t("home.capsule"), picker.element),
      h("span", { class: "grow" }, length),
      resetButton,
    ),
    sliders: h(
      "div",
      { class: "sliders", style: `--rows:${Math.ceil(dimensions / 2)}` },
      sliders.map(({ element }) => element),
    ),
  };
}

/**
 * Offsets mean something else on another capsule, so they do not carry over.
 * @param {number | null} output @param {Partial<typeof view>} [alongside]
 */
export function chooseOutput(output, alongside = {}) {
  const same = (output ?? longest) === (view.output ?? longest);
  update({ output, ...alongside, ...(!same && { offsets: [], named: [] }) });
}
