// @ts-check
// Three rows: the parts in the middle, their guesses at the winner above and at the rival below.

import { marksOf, SHOWN_PARTS } from "../../maths/board.js";
import { fixed, signed } from "../../maths/format.js";
import { judge } from "../../maths/judgement.js";
import { range, toggled } from "../../maths/numbers.js";
import { norm } from "../../maths/vectors.js";
import { chosenIteration } from "../../state/digit.js";
import { MAX_WRONG_PARTS } from "../../state/view.js";
import { button, gauge } from "../../ui/controls.js";
import { classes, h, note, useLab, useMemo, useRef } from "../../ui/h.js";
import { explained, showTooltip } from "../../ui/overlays.js";
import { Picture } from "../../ui/picture.js";
import { numberTable } from "../../ui/table.js";
import { picturesOf } from "./pictures.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./guesses.js").Guesses} Guesses
 * @typedef {object} BoardProps
 * @property {Guesses | null} guesses
 * @property {boolean} [swaps]  A click on a part swaps it for a wrong one.
 * @property {boolean} [brief]  It has no key and no hint.
 * @property {boolean} [byInk]  The guesses are those of `guessesOf`, at the last iteration.
 */

const MARKS = { yes: "✓", partly: "~", no: "✕" };

/** The sign on a guess. @param {keyof typeof MARKS | undefined} verdict */
export const tick = (verdict) =>
  verdict && h("b", { class: "tick", "data-agrees": verdict }, MARKS[verdict]);

/** The attributes of whatever stands for one voter: pointing at it outlines its window on the digit,
 * and gives its numbers. @param {Lab} lab @param {Guesses | null} guesses @param {number} k @param {number} slot */
export const ofPart = (lab, guesses, k, slot) => ({
  ...explained(lab, () => guesses && partCard(lab, guesses, k, guesses.voters[slot])),
  onpointerenter: () => (lab.pointed.value = guesses?.voters[slot] ?? null),
  onmouseout: () => (lab.pointed.value = null),
});

/** @param {BoardProps} props */
export function Board({ guesses, swaps, brief, byInk }) {
  const lab = useLab();
  const { view, act, t, rich } = lab;
  const { trace, voters = [] } = guesses ?? {};
  const k = trace ? (byInk ? trace.last : chosenIteration(lab, trace)) : 0;
  const pictures = useMemo(() => guesses && picturesOf(lab, guesses), [guesses]);
  const marks = guesses && marksOf(guesses, k);
  const slots = range(Math.min(SHOWN_PARTS, lab.model.capsules));
  const isMisled = (/** @type {number} */ slot) => trace?.changes.misled.includes(voters[slot]);
  // Only a step is animated. Under the pen, the next answer would interrupt it.
  const shown = useRef(guesses);
  const isStep = shown.current === guesses;
  shown.current = guesses;

  /** @param {string} kind @param {number} slot */
  const inColumn = (kind, slot) => ({
    ...ofPart(lab, guesses, k, slot),
    class: classes(kind, isMisled(slot) && "misled"),
    style: `grid-column:${slot + 1}`,
  });

  /** @param {number} slot */
  function part(slot) {
    const [i, picture] = [voters[slot] ?? 0, h(Picture, { image: pictures?.parts[slot] })];
    function mislead() {
      showTooltip(lab, null); // its numbers are about to change
      act({ wrongParts: toggled(view.wrongParts, i).slice(0, MAX_WRONG_PARTS) });
    }
    /** @param {{target: HTMLElement}} event */
    function onfocus({ target }) {
      const { left: x, bottom: y } = target.getBoundingClientRect();
      if (guesses && target.matches(":focus-visible"))
        showTooltip(lab, partCard(lab, guesses, k, i), { x, y });
    }
    return button(picture, swaps ? mislead : () => {}, {
      ...inColumn("thumb part", slot),
      ...{ testid: `part-${slot}`, disabled: !guesses, onfocus },
      onblur: () => showTooltip(lab, null),
      "aria-label": t(swaps ? "agreement.mislead" : "agreement.part", { i }),
      "aria-pressed": swaps ? Boolean(isMisled(slot)) : null,
    });
  }

  /** One output's guesses, the links that carry each part's share to them, and their consensus.
   * @param {string} side @param {number} n  0 for the winner, and 1 for the rival.
   * @param {string} testid  Of its name. */
  function guessRow(side, n, testid) {
    const name = h("b", { testid }, marks?.[n].name ?? "…");
    const { length, standing, agreeing, verdicts, couplings } = marks?.[n] ?? {};
    const columns = slots.map((slot) => {
      const c = couplings?.[slot];
      const guess = { image: pictures?.guesses[n][slot], testid: `guess-${side}-${slot}` };
      const band = h("i", { style: `--c:${c ?? 0}`, testid: `link-${side}-${slot}` });
      const share = h("span", { class: "readout" }, c !== undefined && fixed(c));
      return [
        h("div", inColumn("guess", slot), h(Picture, guess), tick(verdicts?.[slot])),
        h("div", inColumn("coupling", slot), band, share),
      ];
    });
    /** @param {string} kind @param {import("../../ui/h.js").Children} words */
    const figure = (kind, words) => h("b", { class: kind, testid: `${kind}-${side}` }, words);
    const count = marks && t("agreement.agreeing", { n: agreeing, all: slots.length });
    const title = h("h3", {}, rich(`agreement.guesses.${side}`, { name }));
    const whole = { image: pictures?.wholes[n][k], label: t("agreement.together") };
    const summary = [
      note(t("agreement.length"), " ", figure("length", length !== undefined && fixed(length))),
      gauge(length ?? 0),
      figure("crown", standing && t(`agreement.standings.${standing}`)),
    ];
    return h(
      "div",
      { class: side },
      h("div", { class: "heading" }, title, figure("accord", count)),
      columns,
      h(
        "div",
        { class: "consensus" },
        h("span", { "aria-hidden": true }, "→"),
        h(Picture, { ...whole, testid: `consensus-${side}` }),
        h("div", {}, h("h3", {}, whole.label), summary),
      ),
    );
  }

  const counts = { n: slots.length, all: lab.model.capsules };
  const labels = [
    h("h3", {}, t(`agreement.${byInk ? "inked" : "strongest"}`, counts)),
    swaps && !brief && note(t("agreement.swap_hint")),
  ];
  const grid = h(
    "div",
    { class: classes("board", isStep && "stepped"), style: `--slots:${slots.length}` },
    guessRow("winner", 0, "favourite"),
    slots.map(part),
    h("div", { class: "of-parts" }, labels),
    h("p", { class: "note of-links" }, rich("agreement.links")),
    guessRow("rival", 1, "rival-name"),
  );
  return h("div", { class: "guess-board", testid: "agreement" }, grid, !brief && h(Key));
}

/** How to read a guess. */
export function Key() {
  const { text, rich } = useLab();
  const names = useMemo(() => text.keysUnder("agreement.key"), []); // it reads the whole catalogue
  const entries = names.map((name) => {
    const swatch = name === "agrees" ? tick("yes") : h("i", { class: name });
    return h("li", {}, swatch, rich(`agreement.key.${name}`));
  });
  return h("ul", { class: "guess-key note" }, entries);
}

/** One voter's exact numbers. @param {Lab} lab @param {Guesses} guesses @param {number} k @param {number} i */
function partCard({ t, rich }, { trace, outputs }, k, i) {
  const columns = ["j", "length", trace.rule.measure, "b", "c"];
  const head = columns.map((name) => rich(`agreement.columns.${name}`));
  const rows = outputs.map((j) => ({
    name: trace.names[j],
    cells: [
      ...[fixed(norm(trace.uHat[i][j]), 3), fixed(judge(trace, k).measure.score(i, j))],
      ...[signed(trace.b[k][i][j], 4), fixed(trace.c[k][i][j], 4)],
    ],
  }));
  return [h("h3", {}, t("agreement.part", { i })), numberTable(head, rows)];
}
