// @ts-check
// The strongest voters, joined to the outputs by links as wide as their couplings.

import { context } from "../../shell/context.js";
import { attr, fill, h, range, svg } from "../../shell/dom.js";
import { view, watch } from "../../shell/store.js";
import { fixed, rich, t } from "../../shell/text.js";
import { chooseOutput } from "../../widgets/capsule.js";
import { button } from "../../widgets/controls.js";
import { paint, picture } from "../../widgets/image.js";

const VOTERS = 16;
const FULL_WIDTH = 13; // pixels, for a coupling of 1

/** @param {import("./route.js").Point} point @param {(rank: number) => void} inspect */
export function couplingDiagram(point, inspect) {
  const { names, capsules, window: side } = context.model;
  const count = Math.min(VOTERS, capsules);

  const voters = range(count).map((rank) => {
    const patch = h("canvas", { class: "pixels", width: side, height: side });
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
    const element = button("", () => chooseOutput(j), { class: "output", testid: `output-${j}` });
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

  /** @type {import("../../draw/sight.js").Sight | null} */
  let shown = null;

  function markChosen() {
    const chosen = shown && (view.output ?? shown.winner);
    outputs.forEach(({ element }, j) => {
      element.classList.toggle("chosen", j === chosen);
      for (const row of links) row[j].classList.toggle("chosen", j === chosen);
    });
  }
  watch(() => view.output, markChosen);

  /** @param {typeof shown} sight @param {number} k @param {boolean} animate */
  function show(sight, k, animate) {
    body.classList.toggle("animated", animate);
    if (sight !== shown || !sight) {
      shown = sight;
      showVoters();
      markChosen();
    }
    links.forEach((row, rank) => {
      row.forEach((link, j) => {
        link.style.strokeWidth = `${FULL_WIDTH * (sight?.c[k][rank][j] ?? 0)}px`;
      });
    });
    outputs.forEach(({ bar, value }, j) => {
      bar.style.transform = `scaleX(${sight?.lengths[k][j] ?? 0})`;
      fill(value, sight && fixed(sight.lengths[k][j]));
    });
  }

  const image = picture("");
  function showVoters() {
    paint(image, shown?.image);
    voters.forEach(({ element, patch, number }, rank) => {
      const voter = shown?.voters[rank];
      const pen = patch.getContext("2d");
      pen?.clearRect(0, 0, side, side);
      if (voter) pen?.drawImage(image, -voter.left, -voter.top);
      fill(number, voter?.index);
      attr(element, {
        disabled: !voter,
        "aria-label": t("home.voter.title", { index: voter?.index ?? "" }),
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
