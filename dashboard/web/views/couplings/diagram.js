// @ts-check
// The strongest voters, joined to the outputs by links as wide as their couplings.

import { fixed } from "../../maths/format.js";
import { judge } from "../../maths/judgement.js";
import { range } from "../../maths/numbers.js";
import { outputLine } from "../../maths/steps.js";
import { partImage } from "../../maths/trace.js";
import { chooseOutput, chosenIteration, chosenOutput } from "../../state/digit.js";
import { button, gauge } from "../../ui/controls.js";
import { classes, h, useLab, useMemo, useRef, useSize } from "../../ui/h.js";
import { goTo } from "../../ui/page-link.js";
import { Picture } from "../../ui/picture.js";
import { pointAtVoter } from "./voter.js";

/**
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {{trace: Trace | null, count?: number}} Props  `count` is of the voters to show.
 * @typedef {ReturnType<typeof shownOf>} Shown
 */

const VOTERS = 12;
// In pixels, for a coupling of 1. An even share of ten is then a hairline, which is quick to paint.
const FULL_WIDTH = 10;
const WIDTH_STEP = 0.25; // finer changes cannot be seen, so the pen leaves most links as they are

/** The iteration, the voters and the marked outputs, for the diagram and its sentence alike.
 * @param {import("../../state/lab.js").Lab} lab @param {Trace} trace */
export const shownOf = (lab, trace, count = VOTERS) => ({
  trace,
  k: chosenIteration(lab, trace),
  voters: trace.strongest.slice(0, count),
  marked: lab.view.output === null ? trace.answers() : [chosenOutput(lab, trace)],
});

/** @param {Props} props */
export function CouplingDiagram({ trace, count = VOTERS }) {
  const lab = useLab();
  const { names, capsules } = lab.model;
  const [shown, rows] = [trace && shownOf(lab, trace, count), Math.min(count, capsules)];
  // A step glides from the last one. A new digit shows at once.
  const before = useRef(trace);
  const look = classes(
    "diagram",
    before.current === trace && "gliding",
    names.some((name) => name.length > 2) && "named",
  );
  before.current = trace;

  const titles = ["voters", "links", "lengths"].map((name) =>
    h("h3", {}, lab.rich(`home.diagram.${name}`, { n: rows })),
  );
  const outputs = names.map((name, j) => {
    const length = shown?.trace.lengths[shown.k][j];
    const parts = [
      h("span", { class: "name" }, name),
      gauge(Number(length?.toFixed(2))),
      h("span", { class: "readout", testid: `length-${j}` }, shown && fixed(length ?? 0)),
    ];
    const attributes = {
      "aria-pressed": Boolean(shown?.marked.includes(j)),
      testid: `output-${j}`,
    };
    return button(parts, () => chooseOutput(lab, trace, j), attributes);
  });
  return h(
    "div",
    { class: "couplings" },
    h("div", { class: "titles" }, titles),
    h(
      "div",
      { class: look, testid: "coupling", style: `--outputs:${names.length};--voters:${rows}` },
      h(Voters, { trace, rows }),
      h(Links, { shown, rows }),
      h("div", { class: "outputs" }, outputs),
    ),
  );
}

/** Each shows the part that it sees, and leads to its numbers. @param {Props & {rows: number}} props */
function Voters({ trace, rows }) {
  const lab = useLab();
  const isFinger = useRef(false); // it cannot hover, so its tap shows the numbers and does not leave
  const parts = useMemo(
    () => range(rows).map((rank) => trace && partImage(trace, trace.strongest[rank])),
    [trace, rows],
  );
  const leave = () => pointAtVoter(lab, trace, null);
  const voters = range(rows).map((rank) => {
    const i = trace?.strongest[rank] ?? null;
    /** Past the diagram, so that the voter's own links stay in view. @param {any} event */
    function point({ currentTarget }) {
      const x = currentTarget.closest(".diagram").getBoundingClientRect().right;
      pointAtVoter(lab, trace, i, { x, y: currentTarget.getBoundingClientRect().top - 60 });
    }
    /** @param {Event} event */
    function onclick(event) {
      if (isFinger.current || lab.alone.value?.isPresented || !trace) return point(event);
      goTo(lab, "routing", { voter: i, line: outputLine(trace), routingTab: "pair" });
    }
    const attributes = {
      ...{ onpointerenter: point, onfocus: point, onblur: leave, onclick },
      onpointerdown(/** @type {PointerEvent} */ { pointerType }) {
        isFinger.current = pointerType === "touch";
      },
      class: classes(trace && lab.pointed.value === i && "pointed"),
      "aria-label": lab.t("home.voter.ranked", { rank: rank + 1 }),
      disabled: !trace,
      testid: `voter-${rank}`,
    };
    return h("button", attributes, h(Picture, { image: parts[rank] }));
  });
  return h("div", { class: "voters", onmouseleave: leave }, voters);
}

/** @param {{shown: Shown | null, rows: number}} props */
function Links({ shown, rows }) {
  const { model, pointed } = useLab();
  const [ref, { width, height }] = useSize();
  const curves = useMemo(
    () =>
      range(rows).map((rank) =>
        model.names.map((_, j, { length }) => {
          const [from, to] = [(rank + 0.5) / rows, (j + 0.5) / length].map((part) =>
            (part * height).toFixed(1),
          );
          return `M0 ${from}C${width / 2} ${from} ${width / 2} ${to} ${width} ${to}`;
        }),
      ),
    [width, height, rows],
  );
  const fans = shown?.voters.map((i, rank) => {
    const { trace, k, marked } = shown;
    const links = curves[rank].map((d, j) =>
      h("path", {
        d,
        class: classes(marked.includes(j) && judge(trace, k).favours([i], j) && "favoured"),
        "stroke-width": WIDTH_STEP * Math.round((FULL_WIDTH * trace.c[k][i][j]) / WIDTH_STEP),
      }),
    );
    return h("g", { class: classes(pointed.value === i && "pointed") }, links);
  });
  const look = classes(shown?.voters.includes(pointed.value ?? -1) && "pointing");
  return h("div", { ref, class: "links" }, h("svg", { class: look, "aria-hidden": true }, fans));
}
