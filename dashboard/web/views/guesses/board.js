// @ts-check
// Three rows: the parts in the middle, their guesses at the winner above and at the rival below.

import { fixed, signed } from "../../maths/format.js";
import { agreeing, likeness, standingOf, verdictOf } from "../../maths/judgement.js";
import { range, toggled } from "../../maths/numbers.js";
import { norm } from "../../maths/vectors.js";
import { chosenIteration } from "../../state/digit.js";
import { button, gauge, select } from "../../ui/controls.js";
import { classes, h, note, useLab, useMemo, useRef } from "../../ui/h.js";
import { explained, showTooltip } from "../../ui/overlays.js";
import { Picture } from "../../ui/picture.js";
import { numberTable } from "../../ui/table.js";
import { SHOWN_PARTS } from "./guesses.js";
import { picturesOf } from "./pictures.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./guesses.js").Guesses} Guesses
 */

const MARKS = { yes: "✓", partly: "~", no: "✕" };

/** `byInk` is for `guessesOf`, which takes no wrong part and no rival.
 * @param {{guesses: Guesses | null, byInk?: boolean}} props */
export function Board({ guesses, byInk = false }) {
  const lab = useLab();
  const { view, act, pointed, t, rich } = lab;
  const { trace, voters = [], outputs = [] } = guesses ?? {};
  const k = trace ? chosenIteration(lab, trace) : 0;
  const pictures = useMemo(() => guesses && picturesOf(lab, guesses), [guesses]);
  const slots = range(Math.min(SHOWN_PARTS, lab.model.capsules));
  const isMisled = (/** @type {number} */ slot) => trace?.changes.misled.includes(voters[slot]);
  const numbers = (/** @type {number} */ slot) =>
    guesses ? partCard(lab, guesses, k, voters[slot]) : t("home.empty");
  // Only a step is animated. Under the pen, the next answer would interrupt it.
  const shown = useRef(guesses);
  const isStep = shown.current === guesses;
  shown.current = guesses;

  /** @param {string} kind @param {number} slot @param {number} row */
  const inColumn = (kind, slot, row) => ({
    ...explained(lab, () => numbers(slot)),
    class: classes(kind, isMisled(slot) && "misled"),
    style: `--slot:${slot};--row:${row}`,
    onpointerenter: () => (pointed.value = voters[slot] ?? null),
    onpointerleave: () => (pointed.value = null),
  });

  const parts = slots.map((slot) => {
    function mislead() {
      showTooltip(lab, null); // its numbers are about to change
      if (!byInk) act({ wrongParts: toggled(view.wrongParts, voters[slot]) });
    }
    /** @param {{target: HTMLElement}} event */
    function onfocus({ target }) {
      const { left: x, bottom: y } = target.getBoundingClientRect();
      if (target.matches(":focus-visible")) showTooltip(lab, numbers(slot), { x, y });
    }
    return button(h(Picture, { image: pictures?.parts[slot] }), mislead, {
      ...inColumn("thumb tile", slot, 3),
      ...{
        testid: `part-${slot}`,
        disabled: !guesses,
        onfocus,
        onblur: () => showTooltip(lab, null),
      },
      "aria-label": t(byInk ? "agreement.part" : "agreement.mislead", { i: voters[slot] ?? 0 }),
      "aria-pressed": byInk ? null : Boolean(isMisled(slot)),
    });
  });

  /** One output's guesses, the links that carry each part's share to them, and their consensus.
   * @param {number} n  0 for the winner, and 1 for the rival. @param {import("../../ui/h.js").VNode} name */
  function guessRow(n, name) {
    const [side, j] = [n ? "rival" : "winner", outputs[n]];
    const [length, standing] = [trace?.lengths[k][j] ?? 0, trace && standingOf(trace, k, j)];
    const count = trace && { n: agreeing(trace, k, voters, j).length, all: slots.length };
    const columns = slots.map((slot) => {
      const c = trace?.c[k][voters[slot]][j];
      const verdict = trace && verdictOf(likeness(trace, k, voters[slot], j));
      const guess = { image: pictures?.guesses[n][slot], testid: `guess-${side}-${slot}` };
      const mark = verdict && h("b", { class: "mark", "data-agrees": verdict }, MARKS[verdict]);
      const band = h("i", { style: `--c:${c ?? 0}`, testid: `link-${side}-${slot}` });
      const share = h("span", { class: "readout" }, c !== undefined && fixed(c));
      return [
        h("div", inColumn(`tile ${side}`, slot, n ? 5 : 1), h(Picture, guess), mark),
        h("div", inColumn(`link ${side}`, slot, n ? 4 : 2), band, share),
      ];
    });
    /** @param {string} kind @param {import("../../ui/h.js").Children} words */
    const figure = (kind, words) => h("b", { class: kind, testid: `${kind}-${side}` }, words);
    const whole = { image: pictures?.wholes[n][k], label: t("agreement.together") };
    const title = h("h3", {}, rich("agreement.guesses", { name }));
    const accord = figure("accord", count && t("agreement.agreeing", count));
    const consensus = h(Picture, { ...whole, testid: `consensus-${side}` });
    return [
      h("div", { class: `side ${side}` }, title, accord),
      columns,
      h("p", { class: `note link-label ${side}` }, rich("agreement.links")),
      h("div", { class: `consensus ${side}` }, h("span", { "aria-hidden": true }, "→"), consensus),
      h(
        "div",
        { class: `summary ${side}` },
        h("h3", {}, whole.label),
        note(t("agreement.length"), " ", figure("length", trace && fixed(length))),
        gauge(length),
        figure("crown", standing && t(`agreement.${standing}`)),
      ),
    ];
  }

  const others = [...lab.model.names.entries()].filter(([j]) => j !== outputs[0]);
  const picker = { testid: "rival", disabled: byInk };
  const hint = t(`agreement.${byInk ? "inked" : "parts"}_hint`, {
    n: slots.length,
    all: lab.model.capsules,
  });
  const key = lab.text.keysUnder("agreement.key").map((name) => {
    const swatch = h("b", { class: name, "aria-hidden": true }, name === "agrees" && MARKS.yes);
    return h("li", {}, swatch, rich(`agreement.key.${name}`));
  });
  const look = { class: classes("board", isStep && "stepped"), style: `--slots:${slots.length}` };
  const rival = select(t("agreement.rival"), others, outputs[1], (j) => act({ rival: j }), picker);
  return h(
    "div",
    { ...look, testid: "agreement" },
    guessRow(0, h("b", { testid: "favourite" }, trace?.names[outputs[0]] ?? "…")),
    h("div", { class: "side parts" }, h("h3", {}, t("agreement.parts")), note(hint)),
    parts,
    h("ul", { class: "key note" }, key),
    guessRow(1, rival),
  );
}

/** One voter's exact numbers. @param {Lab} lab @param {Guesses} guesses @param {number} k @param {number} i */
function partCard({ t, rich, text }, { trace, outputs }, k, i) {
  const head = text.keysUnder("agreement.columns").map((name) => rich(`agreement.columns.${name}`));
  const rows = outputs.map((j) => ({
    name: trace.names[j],
    cells: [
      ...[fixed(norm(trace.uHat[i][j]), 3), fixed(likeness(trace, k, i, j))],
      ...[signed(trace.b[k][i][j], 4), fixed(trace.c[k][i][j], 4)],
    ],
  }));
  return [h("h3", {}, t("agreement.part", { i })), numberTable(head, rows)];
}
