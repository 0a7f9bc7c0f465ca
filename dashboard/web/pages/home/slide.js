// @ts-check
// The routing diagram, drawn for a slide.

import { svg } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { gauge, paragraph, tile } from "../../hosts/frame/slide-parts.js";
import { chosenOutput } from "../../views/capsule.js";
import { paint, paintPart } from "../../ui/picture.js";
import { hasRisen, VOTERS } from "./diagram.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 */

const [TOP, HEIGHT] = [176, 528];
const [FROM, TO] = [352, 920]; // the ends of the links
const FULL_WIDTH = 20; // pixels, for a coupling of 1
const LONGEST_NAME = 10;

/**
 * @param {Lab} lab @param {Trace | null} trace @param {number} iteration
 * @param {(lab: Lab, trace: Trace, k: number) => Node} describe
 * @returns {import("../../hosts/frame/slides.js").Slides | null}
 */
export const routingSlides = (lab, trace, iteration, describe) =>
  trace && {
    name: "routing",
    iterations: trace.iterations,
    iteration,
    sentence: (k) => [describe(lab, trace, k)],
    draw: (k) => diagram(lab, trace, k),
  };

/** @param {Lab} lab @param {Trace} trace @param {number} k */
function diagram(lab, trace, k) {
  const { colours, text } = lab;
  const { names } = trace;
  const voters = [...trace.strongest.slice(0, VOTERS)];
  const chosen = chosenOutput(lab, trace);
  const voterAt = (/** @type {number} */ rank) => TOP + (HEIGHT * (rank + 0.5)) / voters.length;
  const outputAt = (/** @type {number} */ j) => TOP + (HEIGHT * (j + 0.5)) / names.length;

  const links = voters.flatMap((i, rank) =>
    names.map((_, j) => {
      const [c, from, to, middle] = [trace.c[k][i][j], voterAt(rank), outputAt(j), (FROM + TO) / 2];
      const risen = j === chosen && hasRisen(c, names.length);
      return svg("path", {
        d: `M${FROM} ${from}C${middle} ${from} ${middle} ${to} ${TO} ${to}`,
        fill: "none",
        stroke: risen ? colours.accent : colours.muted,
        "stroke-opacity": risen ? 0.62 : 0.3,
        "stroke-width": FULL_WIDTH * c,
        "data-link": `${rank}-${j}`,
      });
    }),
  );
  const parts = voters.flatMap((i, rank) => [
    svg("text", { x: FROM - 40, y: voterAt(rank) + 6, "text-anchor": "end" }, i),
    tile((canvas) => paintPart(canvas, trace, i), FROM - 32, voterAt(rank) - 15, 30),
  ]);

  const size = Math.min(22, (0.8 * HEIGHT) / names.length);
  const barAt = TO + (names.some((name) => name.length > 2) ? 150 : 46);
  const outputs = names.map((name, j) => {
    const [y, length, letters] = [outputAt(j), trace.lengths[k][j], [...name]];
    const fill = j === chosen ? colours.accent : colours.muted;
    const short =
      letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 1).join("")}…` : name;
    const box = { x: barAt, y: y - 0.4 * size, width: 1184 - barAt, height: 0.8 * size };
    return svg(
      "g",
      { fill, "font-size": size, "font-weight": j === chosen && 700 },
      svg("text", { x: TO + 12, y: y + 0.35 * size, "font-weight": 700 }, short),
      gauge(lab, length, fill, box),
      svg("text", { x: 1248, y: y + 0.35 * size, "text-anchor": "end" }, fixed(length)),
    );
  });

  /** @param {string} name @param {number} x @param {string} anchor */
  const title = (name, x, anchor) =>
    paragraph([text.rich(`home.diagram.${name}`, { n: voters.length })], x, 160, 500, 19, {
      "text-anchor": anchor,
      fill: colours.muted,
    });
  return [
    title("voters", FROM, "end"),
    title("links", (FROM + TO) / 2, "middle"),
    title("lengths", 1248, "end"),
    tile((canvas) => paint(canvas, trace.image), 32, 340, 196),
    paragraph([text.t("teaching.slides.input")], 32, 562, 196, 18, { fill: colours.muted }),
    ...links,
    ...parts,
    ...outputs,
  ];
}
