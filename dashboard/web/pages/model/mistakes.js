// @ts-check
// The confusion matrix, and the mistakes in one of its cells.

import { sum } from "../../maths/vectors.js";
import { knob } from "../../state/knobs.js";
import { noChoices } from "../../state/view.js";
import { button, labelled, select } from "../../ui/controls.js";
import { h, halves, note, stack, useLab } from "../../ui/h.js";
import { rectangle, series } from "../../ui/marks.js";
import { goTo } from "../../ui/page-link.js";
import { Picture } from "../../ui/picture.js";
import { classTicks, Plot } from "../../ui/plot.js";

/** @typedef {{index: number, truth: number, read: number, n: number}} Cell  `index` counts row by row. */

const MAX_SHOWN = 120;
const MAX_NUMBERED = 16; // classes; with more, a count does not fit its cell
const ALL = -1;

/** @param {{survey: import("../../backends/calls.js").Survey}} props */
export function Mistakes({ survey: { counts, mistakes, mistakenFor } }) {
  const lab = useLab();
  const { t } = lab;
  const { names } = lab.model;
  const cells = counts
    .flatMap((row, truth) =>
      row.map((n, read) => ({ index: truth * row.length + read, truth, read, n })),
    )
    .filter(({ n }) => n > 0);
  const wrong = cells.filter(({ truth, read }) => truth !== read).sort((a, b) => b.n - a.n);
  const choice = knob(lab, "model.cell", ALL, ALL, names.length ** 2);
  const chosen = wrong.find(({ index }) => index === choice.get());

  const options = wrong.map(
    ({ index, truth, read, n }) =>
      /** @type {const} */ ([
        index,
        t("model.cell", { truth: names[truth], read: names[read], n }),
      ]),
  );
  const picker = select(
    t("model.mistakes"),
    [[ALL, t("model.all_cells")], ...options],
    chosen?.index ?? ALL,
    choice.set,
    { testid: "confusion-cell" },
  );
  const shown = mistakes
    .map((sample, n) => ({ ...sample, read: mistakenFor[n], key: n }))
    .filter(({ label, read }) => !chosen || (label === chosen.truth && read === chosen.read))
    .slice(0, MAX_SHOWN);
  const values = { n: shown.length, all: chosen?.n ?? sum(wrong.map(({ n }) => n)) };
  return halves(
    h(Confusion, { cells, most: wrong[0]?.n ?? 1, chosen, choose: choice.set }),
    stack(
      labelled(h("h3", {}, t("model.mistakes")), picker),
      note(t(shown.length ? "model.open_hint" : "model.none_kept", values)),
      h(
        "div",
        { class: "gallery", testid: "mistakes" },
        shown.map((each) => h(Mistake, each)),
      ),
    ),
  );
}

/** Only mistakes are coloured: beside the diagonal they would all look like zero.
 * @param {{cells: Cell[], most: number, chosen?: Cell, choose: (index: number) => void}} props */
function Confusion({ cells, most, chosen, choose }) {
  const lab = useLab();
  const { names } = lab.model;
  const { neutral, positive, text } = lab.colours;
  const values = {
    xs: cells.map(({ read }) => read),
    ys: cells.map(({ truth }) => truth),
    pick: (/** @type {number} */ at) => choose(cells[at].index),
    hover(/** @type {number} */ at) {
      const { truth, read, n } = cells[at];
      return lab.t("figures.hover.confusion", { truth: names[truth], read: names[read], n });
    },
  };
  /** @param {import("../../ui/plot.js").Frame} frame */
  function draw({ x, y }) {
    const marks = cells.map(({ index, truth, read, n }) => {
      const corners = [-0.47, 0.47].map((side) => [x(read + side), y(truth + side)]);
      const fill =
        truth === read
          ? { fill: neutral }
          : { fill: positive, "fill-opacity": 0.12 + (0.5 * n) / most };
      const outline = index === chosen?.index && { stroke: text, "stroke-width": 2 };
      const middle = { x: x(read), y: y(truth) + 4, "text-anchor": "middle", fill: text };
      return h(
        "g",
        { testid: `cell-${truth}-${read}` },
        rectangle(corners[0], corners[1], { rx: 3, ...fill, ...outline }),
        names.length <= MAX_NUMBERED && h("text", middle, n),
      );
    });
    return series(lab, values, marks);
  }
  const [ends, ticks] = [[-0.5, names.length - 0.5], classTicks(names)];
  const x = { range: ends, ticks, title: "read_as" };
  const y = { range: ends.toReversed(), ticks, title: "truth" };
  return h(Plot, { figure: { name: "confusion", x, y, draw }, testid: "confusion" });
}

/** @param {import("../../backends/calls.js").Sample & {read: number}} props */
function Mistake({ pixels, label, labels, read }) {
  const lab = useLab();
  const { names } = lab.model;
  const [missed, partner] = [{ truth: names[label], read: names[read] }, names[labels[1]]];
  const title = lab.t(`model.${partner ? "mistake_in_pair" : "mistake"}`, {
    ...missed,
    other: partner,
  });
  // As it was made, with no "what if" of the user's. Their own digit comes back when they leave.
  const open = () =>
    goTo(lab, "routing", { ...noChoices(), source: { pixels }, truth: labels }, true);
  const content = [
    h(Picture, { image: pixels }),
    note(`${missed.truth} → ${missed.read}`),
    partner && note(`+ ${partner}`),
  ];
  return button(content, open, { class: "thumb", title });
}
