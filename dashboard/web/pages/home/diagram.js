// @ts-check
// The strongest voters, joined to the outputs by links as wide as their couplings.

import { range } from "../../maths/numbers.js";
import { attr, fill, h, svg } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { NOTICEABLE_COUPLING } from "../../maths/progress.js";
import { chooseOutput, chosenOutput } from "../../views/capsule.js";
import { button } from "../../ui/controls.js";
import { paint, paintPart, picture } from "../../ui/picture.js";

/** @typedef {import("../../maths/trace.js").Trace} Trace */

export const VOTERS = 16;
const FULL_WIDTH = 13; // pixels, for a coupling of 1

/** Noticeably above an even share. @param {number} c @param {number} outputs */
export const hasRisen = (c, outputs) => c > 1 / outputs + NOTICEABLE_COUPLING;

/**
 * @param {import("../../state/lab.js").Lab} lab @param {import("./route.js").Point} point
 * @param {(rank: number) => void} inspect
 */
export function couplingDiagram(lab, point, inspect) {
  const { names, capsules } = lab.model;
  const { t, rich } = lab.text;
  const count = Math.min(VOTERS, capsules);

  const voters = range(count).map((rank) => {
    const patch = picture("");
    const number = h("span");
    const element = h("button", { class: "voter", testid: `voter-${rank}` }, number, patch);
    const here = () => {
      // Past the diagram where there is room, so that the voter's own links stay in view.
      point(rank, body.getBoundingClientRect().right, element.getBoundingClientRect().top - 60);
    };
    const away = () => point(null);
    let finger = false; // which has no hover, so its tap shows the numbers and does not leave
    attr(element, {
      onpointerenter: here,
      onfocus: here,
      onmouseleave: away,
      onblur: away,
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        finger = event.pointerType === "touch";
      },
      onclick: () => (finger ? here() : inspect(rank)),
    });
    return { element, patch, number };
  });

  // The picture is a unit square stretched over its box, while strokes keep their width in pixels.
  const links = range(count).map((rank) =>
    names.map((_, j) => {
      const [from, to] = [(rank + 0.5) / count, (j + 0.5) / names.length];
      return svg("path", {
        d: `M0 ${from}C.5 ${from} .5 ${to} 1 ${to}`,
        "data-link": `${rank}-${j}`,
      });
    }),
  );
  const wires = svg(
    "svg",
    { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
    links.flat(),
  );

  const outputs = names.map((name, j) => {
    const bar = h("span", { class: "bar" });
    const value = h("span", { class: "readout", testid: `length-${j}` });
    const parts = [h("span", { class: "name" }, name), h("span", { class: "track" }, bar), value];
    const element = button("", () => chooseOutput(lab, shown, j), {
      class: "output",
      testid: `output-${j}`,
    });
    return { element: fill(element, parts), bar, value };
  });

  const body = h(
    "div",
    { class: "diagram", testid: "coupling", style: `--outputs:${names.length}` },
    h(
      "div",
      { class: "voters" },
      voters.map(({ element }) => element),
    ),
    h("div", { class: "wires" }, wires),
    h(
      "div",
      { class: "outputs" },
      outputs.map(({ element }) => element),
    ),
  );
  body.classList.toggle(
    "named",
    names.some((name) => name.length > 2),
  );
  const titles = ["voters", "links", "lengths"].map((name) =>
    h("h3", {}, rich(`home.diagram.${name}`, { n: count })),
  );

  /** @type {Trace | null} */
  let shown = null;

  /** @param {Trace | null} trace @param {number} k @param {boolean} animate */
  function show(trace, k, animate) {
    body.classList.toggle("animated", animate);
    if (trace !== shown || !trace) showVoters(trace);
    shown = trace;
    const chosen = trace && chosenOutput(lab, trace);
    links.forEach((row, rank) => {
      row.forEach((link, j) => {
        const c = trace?.c[k][trace.strongest[rank]][j] ?? 0;
        link.style.strokeWidth = `${FULL_WIDTH * c}px`;
        link.classList.toggle("risen", j === chosen && hasRisen(c, names.length));
      });
    });
    outputs.forEach(({ element, bar, value }, j) => {
      element.classList.toggle("chosen", j === chosen);
      bar.style.transform = `scaleX(${trace?.lengths[k][j] ?? 0})`;
      fill(value, trace && fixed(trace.lengths[k][j]));
    });
  }

  /** @param {Trace | null} trace */
  function showVoters(trace) {
    voters.forEach(({ element, patch, number }, rank) => {
      const index = trace?.strongest[rank];
      if (trace) paintPart(patch, trace, trace.strongest[rank]);
      else paint(patch, null);
      fill(number, index);
      attr(element, {
        disabled: !trace,
        "aria-label": t("home.voter.title", { index: index ?? "" }),
      });
    });
  }

  /** @param {number | null} pointed */
  function highlight(pointed) {
    body.classList.toggle("pointing", pointed !== null && pointed < count);
    links.forEach((row, rank) => {
      for (const each of [...row, voters[rank].element])
        each.classList.toggle("pointed", rank === pointed);
    });
  }

  const element = h("div", { class: "couplings" }, h("div", { class: "titles" }, titles), body);
  return { element, show, highlight };
}
