// @ts-check
// Three rows: the parts in the middle, their guesses at the winner above and at the rival below.

import { range } from "../../maths/numbers.js";
import { attr, fill, h } from "../../ui/h.js";
import { fixed, signed } from "../../maths/format.js";
import { agreeing, likeness, standingOf, verdictOf } from "../../maths/judgement.js";
import { norm } from "../../maths/vectors.js";
import { select } from "../../ui/controls.js";
import { paint, paintPart, picture } from "../../ui/picture.js";
import { SHOWN_PARTS } from "./guesses.js";
import { paintConsensus, paintGuess } from "./pictures.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./guesses.js").Guesses} Guesses
 * @typedef {<E extends HTMLElement>(cell: E, slot: number, row: number) => E} InColumn
 */

/**
 * @param {Lab} lab @param {() => Guesses | null} latest @param {() => number} iteration
 * @param {(i: number | null) => void} point  At a voter.
 * @param {{byInk?: boolean}} [options]  For `guessesOf`, which takes no wrong part and no rival.
 */
export function board(lab, latest, iteration, point, { byInk = false } = {}) {
  const { view, update, watch } = lab.store;
  const { t, rich } = lab.text;
  const { names, capsules } = lab.model;
  const slots = range(Math.min(SHOWN_PARTS, capsules));

  /** @param {number} slot */
  function numbers(slot) {
    const now = latest();
    return now ? partCard(lab, now, iteration(), now.voters[slot]) : t("home.empty");
  }
  /** @type {InColumn} */
  const inColumn = (cell, slot, row) =>
    attr(
      lab.tooltip.explain(cell, () => numbers(slot)),
      {
        style: `--slot:${slot};--row:${row}`,
        onpointerenter: () => point(latest()?.voters[slot] ?? null),
        onmouseleave: () => point(null),
      },
    );

  const parts = slots.map((slot) => {
    const canvas = picture("");
    function mislead() {
      const i = latest()?.voters[slot];
      const others = view.wrongParts.filter((each) => each !== i);
      lab.tooltip.hide(); // its numbers are about to change
      if (i !== undefined)
        update({ wrongParts: others.length < view.wrongParts.length ? others : [...others, i] });
    }
    function onfocus() {
      const { left, bottom } = control.getBoundingClientRect();
      if (control.matches(":focus-visible")) lab.tooltip.show(left, bottom, numbers(slot));
    }
    const handlers = { onclick: !byInk && mislead, onfocus, onblur: lab.tooltip.hide };
    const control = h(
      "button",
      { class: "thumb tile", testid: `part-${slot}`, ...handlers },
      canvas,
    );
    watch(latest, (now) => {
      const i = now?.voters[slot] ?? 0;
      if (now) paintPart(canvas, now.trace, i);
      else paint(canvas, null);
      const isMisled = Boolean(now?.trace.changes.misled.includes(i));
      attr(control, {
        disabled: !now,
        "aria-label": t(byInk ? "agreement.part" : "agreement.mislead", { i }),
        "aria-pressed": byInk ? null : isMisled,
      });
    });
    return inColumn(control, slot, 3);
  });

  const favourite = h("b", { testid: "favourite" });
  const rivals = select(t("agreement.rival"), (j) => update({ rival: Number(j) }), {
    testid: "rival",
    disabled: byInk,
  });
  watch(latest, (now) => {
    fill(favourite, now ? names[now.outputs[0]] : "…");
    if (now)
      rivals.show(
        names.flatMap((name, j) => (j === now.outputs[0] ? [] : [[j, name]])),
        now.outputs[1],
      );
  });

  const hint = h(
    "p",
    { class: "note" },
    t(`agreement.${byInk ? "inked_hint" : "parts_hint"}`, { n: slots.length, all: capsules }),
  );
  const element = h(
    "div",
    { class: "board", testid: "agreement", style: `--slots:${slots.length}` },
    guessRow(lab, latest, iteration, 0, favourite, inColumn),
    h("div", { class: "side parts" }, h("h3", {}, t("agreement.parts")), hint),
    parts,
    h(
      "ul",
      { class: "key note" },
      lab.text
        .keysUnder("agreement.key")
        .map((name) => h("li", { class: name }, rich(`agreement.key.${name}`))),
    ),
    guessRow(lab, latest, iteration, 1, rivals.element, inColumn),
  );
  watch(iteration, () => element.classList.add("stepped"));
  watch(latest, () => element.classList.remove("stepped"));
  return element;
}

/**
 * One output's guesses, the links that carry each part's share to them, and their consensus.
 * @param {Lab} lab @param {() => Guesses | null} latest @param {() => number} iteration
 * @param {number} n  0 for the winner, and 1 for the rival.
 * @param {Node} name @param {InColumn} inColumn
 */
function guessRow(lab, latest, iteration, n, name, inColumn) {
  const { t, rich } = lab.text;
  const side = n ? "rival" : "winner";
  const columns = range(Math.min(SHOWN_PARTS, lab.model.capsules)).map((slot) => {
    const canvas = picture("", null, `guess-${side}-${slot}`);
    const [band, value] = [
      h("i", { testid: `link-${side}-${slot}` }),
      h("span", { class: "readout" }),
    ];
    const tile = inColumn(h("div", { class: `tile ${side}` }, canvas), slot, n ? 5 : 1);
    return {
      canvas,
      tile,
      band,
      value,
      link: inColumn(h("div", { class: `link ${side}` }, band, value), slot, n ? 4 : 2),
    };
  });
  const count = h("b", { class: "accord", testid: `accord-${side}` });
  const whole = picture(t("agreement.together"), null, `consensus-${side}`);
  const [bar, crown] = [h("i"), h("span", { class: "crown", testid: `crown-${side}` })];
  const length = h("b", { class: "readout", testid: `length-${side}` });

  lab.store.watch(latest, (now) => {
    for (const [slot, { canvas, tile }] of columns.entries()) {
      if (now) paintGuess(lab, canvas, now, n, slot);
      else paint(canvas, null);
      tile.classList.toggle(
        "misled",
        Boolean(now?.trace.changes.misled.includes(now.voters[slot])),
      );
    }
  });
  lab.store.watch(
    () => ({ now: latest(), k: iteration() }),
    ({ now, k }) => {
      const j = now?.outputs[n] ?? 0;
      const agreed = now ? agreeing(now.trace, k, now.voters, j) : [];
      for (const [slot, { tile, band, value }] of columns.entries()) {
        const c = now?.trace.c[k][now.voters[slot]][j];
        band.style.setProperty("--c", `${c ?? 0}`);
        fill(value, c !== undefined && fixed(c));
        attr(tile, {
          "data-agrees": now && verdictOf(likeness(now.trace, k, now.voters[slot], j)),
        });
      }
      if (now) paintConsensus(whole, now, n, k);
      else paint(whole, null);
      const present = now?.trace.lengths[k][j] ?? 0;
      bar.style.transform = `scaleX(${present})`;
      fill(count, now && t("agreement.agreeing", { n: agreed.length, all: columns.length }));
      fill(length, now && fixed(present));
      const standing = now && standingOf(now.trace, k, j);
      fill(crown, standing && t(`agreement.${standing}`));
    },
  );

  const summary = [
    h("h3", {}, t("agreement.together")),
    h("span", { class: "note" }, t("agreement.length"), " ", length),
    h("span", { class: "gauge" }, bar),
    crown,
  ];
  return [
    h("div", { class: `side ${side}` }, h("h3", {}, rich("agreement.guesses", { name })), count),
    ...columns.flatMap(({ tile, link }) => [tile, link]),
    h("p", { class: `note link-label ${side}` }, rich("agreement.links")),
    h("div", { class: `consensus ${side}` }, whole),
    h("div", { class: `summary ${side}` }, summary),
  ];
}

/** One voter's exact numbers. @param {Lab} lab @param {Guesses} now @param {number} k @param {number} i */
function partCard({ text: { t, rich, keysUnder } }, { trace, outputs }, k, i) {
  const head = keysUnder("agreement.columns").map((name) =>
    h("th", {}, rich(`agreement.columns.${name}`)),
  );
  const rows = outputs.map((j) => {
    const vote = [fixed(norm(trace.uHat[i][j]), 3), fixed(likeness(trace, k, i, j))];
    const cells = [...vote, signed(trace.b[k][i][j], 4), fixed(trace.c[k][i][j], 4)];
    return h(
      "tr",
      {},
      h("th", {}, trace.names[j]),
      cells.map((text) => h("td", {}, text)),
    );
  });
  return [
    h("h3", {}, t("agreement.part", { i })),
    h("table", { class: "numbers" }, h("tr", {}, head), rows),
  ];
}
