// @ts-check
// All of a network's routed layers for one input: capsules as bright as they are long, and links
// as wide as c. The input's side is on the left.

import { fixed, whole } from "../maths/format.js";
import { clamp, range } from "../maths/numbers.js";
import { columnShape, linkedVoters, mostLinked, treeOf } from "../maths/tree.js";
import { highestFirst, sum } from "../maths/vectors.js";
import { h, note, useLab, useSize, useState } from "../ui/h.js";
import { showTooltip } from "../ui/overlays.js";

/**
 * @typedef {import("../maths/tree.js").Capsule} Capsule
 * @typedef {object} TreeProps
 * @property {import("../maths/trace.js").Trace[]} traces  One for each layer, from the input's side.
 * @property {number | null} [iteration]  By default each layer's last.
 * @property {import("../maths/tree.js").Looks} [look]  A capsule's own colour, name or length. A
 *   link takes the colour of the output that it leads to.
 * @property {string[]} [titles]  Of the layers.
 * @property {(layer: number) => void} [open]  Makes each layer a button.
 * @property {number | null} [opened]
 * @property {boolean} [isExplained]  Whether a line beneath it says how to read it.
 */

const [HEAD, FOOT, EDGE] = [30, 22, 8]; // pixels: for the titles, the counts, and at each side
const WIDEST = 9; // pixels, for c = 1
const LETTER = 7.5; // pixels
const LONGEST_NAME = 12; // letters

/** Its height is the CSS variable `--tree-height`. @param {TreeProps} props */
export function Tree({ traces, iteration = null, look, titles, open, opened, isExplained = true }) {
  const lab = useLab();
  const [ref, { width, height }] = useSize();
  const [pointed, point] = useState(/** @type {{column: number, n: number} | null} */ (null));
  const { columns, layers } = treeOf(traces, iteration, look);
  const places = placed(columns, layers, width, height);
  const placeOf = (/** @type {Capsule[]} */ column) => places[columns.indexOf(column)];
  const chosen = pointed && columns[pointed.column]?.[pointed.n];
  const linked = layers.map(linkedVoters);
  const titleOf = (/** @type {number} */ n) => titles?.[n] ?? lab.t("tree.layer", { n: n + 1 });

  const links = layers.flatMap(({ from, to, c }, n) => {
    const [left, right] = [placeOf(from), placeOf(to)];
    const widest = left.width > left.pitch ? WIDEST : Math.min(WIDEST, 0.6 * left.pitch);
    const own = chosen ? from.indexOf(chosen) : -1;
    const outputs = chosen && to.includes(chosen) ? [to.indexOf(chosen)] : range(to.length);
    return (own >= 0 && c[own] ? [own] : linked[n]).flatMap((i) =>
      outputs.map((j) => {
        const [[x0, y0], [x1, y1]] = [left.at(i), right.at(j)];
        const middle = (x0 + x1) >> 1;
        const weight = inSteps(Math.sqrt(Math.abs(c[i][j])), 14); // the levels are finest near zero
        return {
          d: `M${x0} ${y0}C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}`,
          stroke: to[j].colour ?? lab.colours.accent,
          "stroke-width": weight ** 2 * widest,
          opacity:
            own >= 0 ? 0.8 : (0.1 + 0.6 * inSteps(from[i].length, 5)) * (0.35 + 0.65 * weight),
        };
      }),
    );
  });
  // A capsule is a line of no length with round ends. The ground beneath it hides the links.
  /** @param {(capsule: Capsule) => {stroke: string, opacity: number}} paint */
  const discs = (paint) =>
    columns.flatMap((column, at) =>
      column.map((capsule, n) => ({
        d: `M${places[at].at(n).join(" ")}h0`,
        "stroke-width": 2 * places[at].radius,
        ...paint(capsule),
      })),
    );
  const grounds = discs(() => ({ stroke: lab.colours.border, opacity: 1 }));
  const capsules = discs(({ colour = lab.colours.accent, length }) => ({
    stroke: colour,
    opacity: inSteps(length, 12),
  }));

  const words = columns.map((column, at) => {
    const { x, radius, pitch, at: spot } = places[at];
    const names = column.map(({ name }, n) => {
      if (!name || pitch < 11) return null;
      const [side, [, y]] = [at ? 1 : -1, spot(n)];
      // Between two layers there are links on both sides, so a name stands above if there is room.
      if (at && at < columns.length - 1 && pitch > 36)
        return h("text", { x, y: y - radius - 4, class: "name above" }, shortened(name));
      const look = { x: x + side * (radius + 4), y: y + 4, class: at ? "name" : "name before" };
      return h("text", look, shortened(name));
    });
    return [names, h("text", { x, y: height - 5 }, whole(column.length))];
  });
  const bands = layers.map(({ from, to }) => [placeOf(from).x, placeOf(to).x]);
  const heads = bands.map(([left, right], n) => {
    const look = { x: (left + right) / 2, y: 18, class: open ? "title opens" : "title" };
    return h("text", look, shortened(titleOf(n), (right - left) / LETTER));
  });
  const buttons = bands.map(([left, right], n) =>
    h("button", {
      ...{ type: "button", class: "unsaved", testid: "tree-layer", onclick: () => open?.(n) },
      "aria-label": lab.t("tree.open", { layer: titleOf(n) }),
      "aria-pressed": opened === n,
      style: `left:${left}px;width:${right - left}px`,
    }),
  );

  /** @param {PointerEvent & {currentTarget: HTMLElement}} event */
  function onpointermove(event) {
    const corner = event.currentTarget.getBoundingClientRect();
    const [x, y] = [event.x - corner.x, event.y - corner.y].map(
      (at) => (at * width) / corner.width,
    );
    const column = places.findIndex((place) => Math.abs(place.x - x) < place.width / 2 + 6);
    if (column < 0) return leave();
    const nearness = (/** @type {number} */ n) => {
      const [across, down] = places[column].at(n);
      return -Math.hypot(across - x, down - y);
    };
    const [n] = highestFirst(range(columns[column].length), nearness);
    const { name = `#${n}`, length } = columns[column][n];
    if (column !== pointed?.column || n !== pointed.n) point({ column, n });
    showTooltip(lab, lab.t("tree.capsule", { name, length: fixed(length) }), event);
  }
  function leave() {
    point(null);
    showTooltip(lab, null);
  }

  const marks = [links, grounds, capsules].map((each) => h("g", {}, merged(each)));
  const picture = h("svg", { role: "img", "aria-label": lab.t("tree.name") }, marks, words, heads);
  const pointing = { onpointermove, onpointerdown: onpointermove, onmouseleave: leave };
  return h(
    "figure",
    { class: "tree", testid: "tree" },
    h("div", { ref, ...pointing }, width > 0 && [picture, open && buttons]),
    isExplained && note(treeKey(lab, traces)),
  );
}

/** How to read a tree. @param {import("../state/lab.js").Lab} lab @param {TreeProps["traces"]} traces */
export function treeKey({ t, rich }, traces) {
  const isCut = traces.some(({ inputs, names }) => inputs > mostLinked(names.length));
  return [rich("tree.how"), isCut && t("tree.cut")];
}

/** The columns, spread over the width. @param {Capsule[][]} columns
 * @param {import("../maths/tree.js").Layer[]} layers @param {number} width
 * @param {number} height */
function placed(columns, layers, width, height) {
  const room = Math.max(height - HEAD - FOOT, 1);
  const shapes = columns.map((column) => columnShape(column.length, room));
  const [first, last] = [0, columns.length - 1].map((at) => {
    if (!columns[at]) return 0;
    const named = shapes[at].pitch < 11 ? [] : columns[at];
    const letters = Math.max(0, ...named.map(({ name = "" }) => shortened(name).length));
    return EDGE + Math.max(shapes[at].width / 2, 10) + LETTER * letters;
  });
  // Two columns that no links join need little room between them.
  const gaps = columns.map((column, at) =>
    layers.some(({ to }) => to === column) ? 1 : at && 0.4,
  );
  return shapes.map((shape, at) => {
    const x = first + ((width - first - last) * sum(gaps.slice(0, at + 1))) / sum(gaps);
    /** @param {number} n */
    function spot(n) {
      const [across, down] = shape.at(n);
      return [x + across, HEAD + room / 2 + down].map((pixels) => Math.round(10 * pixels) / 10);
    }
    return { ...shape, x, at: spot };
  });
}

/** To the nearest of a few levels between 0 and 1. @param {number} value @param {number} levels */
const inSteps = (value, levels) => Math.round(levels * clamp(value || 0, 0, 1)) / levels;

/** @param {string} name */
const shortened = (name, most = LONGEST_NAME) =>
  name.length > most ? `${name.slice(0, Math.max(most - 1, 1))}…` : name;

/** Marks that look alike become one path, so that a thousand of them can follow a pen.
 * @param {{d: string, stroke: string, "stroke-width": number, opacity: number}[]} marks */
function merged(marks) {
  /** @type {Record<string, typeof marks[0]>} */
  const paths = {};
  for (const mark of marks) {
    const look = `${mark.stroke} ${mark["stroke-width"]} ${mark.opacity}`;
    if (paths[look]) paths[look].d += mark.d;
    else paths[look] = mark;
  }
  return Object.values(paths).map((path) => h("path", path));
}
