// @ts-check
// Three random votes, thrown many times, with 1, 2, 4 and 16 numbers each.

import { agreeIn, areClose, randomVotes } from "../../../maths/toys/chance.js";
import { PARTS } from "../../../maths/toys/shapes.js";
import { knob } from "../../../state/knobs.js";
import { button } from "../../../ui/controls.js";
import { classes, h, useLab } from "../../../ui/h.js";

const DIMENSIONS = [1, 2, 4, 16];
const [COLUMNS, ROWS] = [25, 12]; // of throws
const [WIDTH, HEIGHT, MARGIN] = [175, 176, 10];

/** One throw, with a line for each dimension and on it a dot for each vote. @param {number[][]} votes */
function lines(votes) {
  const gap = Math.min((HEIGHT - MARGIN) / votes.length, 36);
  const r = Math.min(0.4 * gap, 7);
  const x = (/** @type {number} */ number) => MARGIN + (WIDTH - 2 * MARGIN) * number;
  return votes.map((numbers, d) => {
    const cy = HEIGHT / 2 + gap * (d - (votes.length - 1) / 2);
    const span = `M${x(Math.min(...numbers))} ${cy}H${x(Math.max(...numbers))}`;
    return [
      h("path", { class: "dimension", d: `M${x(0)} ${cy}H${x(1)}` }),
      areClose(numbers) && h("path", { class: "close", d: span, "stroke-width": 2 * r + gap / 5 }),
      Object.keys(PARTS).map((name, i) => h("circle", { class: name, cx: x(numbers[i]), cy, r })),
    ];
  });
}

/** A dot for each throw. @param {boolean[]} agreed */
function tally(agreed) {
  const gap = WIDTH / COLUMNS;
  return [false, true].map((kind) => {
    const dots = agreed.map((each, n) =>
      each === kind
        ? `M${gap * ((n % COLUMNS) + 0.5)} ${gap * (Math.floor(n / COLUMNS) + 0.5)}h0`
        : "",
    );
    return h("path", { class: classes("throws", kind && "agreed"), d: dots.join("") });
  });
}

export function ChanceAgreement() {
  const lab = useLab();
  const { t, rich } = lab;
  const seed = knob(lab, "chance.seed", 14, 0, 999);
  const throws = randomVotes(seed.get(), COLUMNS * ROWS, Math.max(...DIMENSIONS));
  const columns = DIMENSIONS.map((n) => {
    const agreed = throws.map((votes) => agreeIn(votes, n));
    const count = h("b", { testid: `chance-${n}` }, agreed.filter(Boolean).length);
    const example = {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": t("face.chance.one"),
    };
    const all = { viewBox: `0 0 ${WIDTH} ${(WIDTH * ROWS) / COLUMNS}`, "aria-hidden": true };
    return h(
      "figure",
      {},
      h("h3", {}, t("face.chance.dimensions", { n })),
      h("svg", { class: "one-throw", ...example }, lines(throws[0].slice(0, n))),
      h("p", { class: "note" }, t(`face.chance.${agreed[0] ? "together" : "apart"}`)),
      h("svg", all, tally(agreed)),
      h("figcaption", {}, rich("face.chance.agreed", { count, all: throws.length })),
    );
  });
  const again = () => seed.set((seed.get() + 1) % (seed.max + 1));
  return [
    h("div", { class: "chance" }, columns),
    button(t("face.chance.again"), again, { class: "primary throw", testid: "throw" }),
  ];
}
