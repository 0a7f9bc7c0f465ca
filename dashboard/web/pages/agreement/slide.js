// @ts-check
// The board and its arrows, drawn for a slide.

import { svg } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { gauge, paragraph, tile } from "../../hosts/frame/slide-parts.js";
import { agreeing, likeness, standingOf, verdictOf } from "../../maths/judgement.js";
import { paint, paintPart } from "../../ui/picture.js";
import { drawPlot } from "../../ui/plot.js";
import { paintConsensus, paintGuess } from "../../views/guesses/pictures.js";
import { sentence } from "../../views/guesses/sentence.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../views/guesses/guesses.js").Guesses} Guesses
 * @typedef {(lab: Lab, now: Guesses, k: number) => import("../../ui/plot.js").Plot[]} Arrows
 */

const [SIDE, GAP, LEFT, TOP] = [90, 30, 214, 142];
const [CONSENSUS, SUMMARY] = [1000, 1102];
const MARKS = { yes: "✓", partly: "~", no: "✕" };

const columnAt = (/** @type {number} */ slot) => LEFT + slot * (SIDE + 4);
/** The winner's guesses, the parts, then the rival's guesses. @param {number} row */
const rowAt = (row) => TOP + row * (SIDE + GAP);

/**
 * @param {Lab} lab @param {Guesses | null} now @param {number} iteration @param {Arrows} arrows
 * @returns {import("../../hosts/frame/slides.js").Slides | null}
 */
export const agreementSlides = (lab, now, iteration, arrows) =>
  now && {
    name: "agreement",
    iterations: now.trace.iterations,
    iteration,
    sentence: (k) => sentence(lab, now, k),
    draw: (k) => [
      ...guessRow(lab, now, k, 0),
      ...partRow(lab, now),
      ...guessRow(lab, now, k, 1),
      ...key(lab),
      tile((canvas) => paint(canvas, now.trace.image), 32, 510, 150),
      paragraph([lab.text.t("teaching.slides.input")], 32, 682, 170, 16, {
        fill: lab.colours.muted,
      }),
      svg(
        "text",
        { x: 1248, y: 708, "text-anchor": "end", "font-size": 14, fill: lab.colours.muted },
        lab.text.t("teaching.slides.pale"),
      ),
      ...arrows(lab, now, k).map((figure, n) => arrowPlot(lab, figure, LEFT + 524 * n)),
    ],
  };

/** @param {Lab} lab @param {Guesses} now @param {number} slot @param {number} y */
function frameIfMisled({ colours }, { trace, voters }, slot, y) {
  const look = { fill: "none", stroke: colours.positive, "stroke-width": 4 };
  const box = { x: columnAt(slot), y, width: SIDE, height: SIDE };
  return trace.changes.misled.includes(voters[slot]) && svg("rect", { ...box, ...look });
}

/** @param {Lab} lab @param {keyof typeof MARKS} verdict @param {number} x @param {number} y */
function badge({ setup }, verdict, x, y) {
  const { accent, border, text } = setup.palettes.dark; // it lies on black
  const [ground, ink] = verdict === "yes" ? [accent, "#000"] : [border, text];
  const type = { "font-size": 14, "font-weight": 700, "text-anchor": "middle" };
  return svg(
    "g",
    {},
    svg("circle", { cx: x, cy: y, r: 10, fill: ground }),
    svg("text", { x, y: y + 5, fill: ink, ...type }, MARKS[verdict]),
  );
}

/** @param {Lab} lab @param {Guesses} now */
function partRow(lab, now) {
  const { t } = lab.text;
  const y = rowAt(1);
  const hint = t("agreement.parts_hint", { n: now.voters.length, all: lab.model.capsules });
  return [
    svg("text", { x: 32, y: y + 26 }, t("agreement.parts")),
    paragraph([hint], 32, y + 47, LEFT - 42, 14, { fill: lab.colours.muted }),
    ...now.voters.flatMap((i, slot) => [
      tile((canvas) => paintPart(canvas, now.trace, i), columnAt(slot), y, SIDE),
      frameIfMisled(lab, now, slot, y),
    ]),
  ];
}

/** @param {Lab} lab @param {Guesses} now @param {number} k @param {number} n  0: the winner. */
function guessRow(lab, now, k, n) {
  const { colours } = lab;
  const { t, rich } = lab.text;
  const { trace, voters } = now;
  const [j, y, linksAt] = [now.outputs[n], rowAt(2 * n), rowAt(n) + SIDE];
  const fill = n ? colours.muted : colours.accent;
  const [length, standing] = [trace.lengths[k][j], standingOf(trace, k, j)];
  const agreed = { n: agreeing(trace, k, voters, j).length, all: voters.length };

  const columns = voters.flatMap((i, slot) => {
    const [x, c] = [columnAt(slot), trace.c[k][i][j]];
    const band = { x: x + (SIDE * (1 - c)) / 2, y: linksAt, width: SIDE * c, height: GAP };
    const label = { x: x + SIDE - 31, y: linksAt + 7, width: 31, height: 17, rx: 3 };
    const type = { "font-size": 14, "text-anchor": "end", fill: colours.muted };
    return [
      svg("rect", { ...band, fill, opacity: 0.8 }),
      svg("rect", { ...label, fill: colours.card }),
      svg("text", { x: x + SIDE - 2, y: linksAt + 21, ...type }, fixed(c)),
      tile((canvas) => paintGuess(lab, canvas, now, n, slot), x, y, SIDE),
      frameIfMisled(lab, now, slot, y),
      badge(lab, verdictOf(likeness(trace, k, i, j)), x + SIDE - 13, y + 13),
    ];
  });
  const strong = { fill, "font-size": 20, "font-weight": 700 };
  return [
    paragraph([rich("agreement.guesses", { name: trace.names[j] })], 32, y + 22, LEFT - 42, 18),
    svg("text", { x: 32, y: y + 74, ...strong }, t("agreement.agreeing", agreed)),
    paragraph([rich("agreement.links")], 32, linksAt + 20, LEFT - 42, 15, { fill: colours.muted }),
    ...columns,
    svg("text", { x: CONSENSUS - 27, y: y + SIDE / 2 + 6 }, "→"),
    tile((canvas) => paintConsensus(canvas, now, n, k), CONSENSUS, y, SIDE),
    svg("text", { x: SUMMARY, y: y + 18 }, t("agreement.together")),
    svg("text", { x: SUMMARY, y: y + 41 }, `${t("agreement.length")} ${fixed(length)}`),
    gauge(lab, length, fill, { x: SUMMARY, y: y + 50, width: 1248 - SUMMARY, height: 12 }),
    standing && svg("text", { x: SUMMARY, y: y + 85, ...strong }, t(`agreement.${standing}`)),
  ];
}

/** @param {Lab} lab */
function key(lab) {
  const { negative, positive } = lab.setup.palettes.dark;
  const x = CONSENSUS - 22;
  const entries = /** @type {const} */ ([
    ["fits", negative],
    ["misfits", positive],
    ["dim", "#555"],
    ["agrees", null],
  ]);
  return entries.flatMap(([name, fill], n) => {
    const y = rowAt(1) + 22 * n + 4;
    const words = [lab.text.rich(`agreement.key.${name}`)];
    return [
      fill
        ? svg("rect", { x, y: y - 13, width: 16, height: 16, rx: 3, fill })
        : badge(lab, "yes", x + 8, y - 5),
      paragraph(words, x + 24, y, 1248 - x - 24, 15, { fill: lab.colours.muted }),
    ];
  });
}

/** @param {Lab} lab @param {import("../../ui/plot.js").Plot} figure @param {number} x */
function arrowPlot(lab, figure, x) {
  const zoom = 1.2;
  const marks = drawPlot(lab, figure, { width: 510 / zoom, height: 204 / zoom });
  const look = { fill: lab.colours.muted, "font-size": 11.5 };
  return svg(
    "g",
    {},
    svg("text", { x, y: 500 }, lab.text.t(`figures.${figure.name}.title`, figure.values)),
    svg("g", { transform: `translate(${x} 506) scale(${zoom})`, ...look }, marks),
  );
}
