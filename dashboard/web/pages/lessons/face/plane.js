// @ts-check
// Routing at its smallest: five votes in a plane, one of which is an outlier.

import { attr, fill, h, range, svg } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { fixed, signed } from "../../../shell/format.js";
import { norm, scaled, sum } from "../../../trace/vectors.js";
import { button } from "../../../widgets/controls.js";
import { knob, knobSlider, release } from "../../../widgets/knobs.js";
import { card, lopsided, meter, note, row, stack, tableRow, titled } from "../frame.js";
import { POINTS, planeVotes } from "../maths/votes.js";
import { draggable, pathOf, stage } from "../stage.js";

const ITERATIONS = 4;
const LETTERS = "ABCDE";

/** @param {import("../../../shell/lab.js").Lab} lab */
export function plane(lab) {
  const { rich, t } = lab.text;
  const iteration = knob(lab, "plane.iteration", 1, 1, ITERATIONS);
  const knobs = POINTS.map((point, i) =>
    point.map((start, d) => knob(lab, `plane.${i}.${"xy"[d]}`, start, -2, 2, 0.1)),
  );
  const points = () => knobs.map((pair) => pair.map((each) => each.get()));

  const board = stage(t("face.plane.stage"), 2.4, 1);
  const [border, trail, cross] = ["guide", "trail", "strong"].map((kind) =>
    svg("path", { class: kind }),
  );
  const links = POINTS.map(() => svg("path", { class: "link" }));
  const discs = POINTS.map(() => svg("circle", { class: "vote" }));
  const handles = discs.map((disc, i) => {
    const letter = svg("text", { transform: "scale(0.01 -0.01)", y: 6 }, LETTERS[i]);
    const handle = svg("g", {}, disc, svg("circle", { class: "ring", r: 0.26 }), letter);
    return draggable(lab, handle, t("face.plane.vote", { name: LETTERS[i] }), knobs[i]);
  });
  const label = svg("text", { class: "mean", y: 5 }, t("face.plane.mean"));
  board.layer.append(
    border,
    ...links,
    ...handles,
    svg("g", { class: "passive" }, trail, cross, label),
  );
  lab.store.watch(points, (now) =>
    now.map((point, i) => attr(handles[i], { transform: `translate(${point})` })),
  );

  const table = h("table", { class: "numbers ballot" });
  const sentence = h("p", { class: "sentence", testid: "plane-sentence" });
  const latest = follow(
    lab,
    () => ({ votes: planeVotes(points()), iterations: ITERATIONS }),
    lab.backend.route,
  );
  lab.store.watch(
    () => ({ trace: latest(), k: iteration.get() - 1 }),
    ({ trace, k }) => {
      if (!trace) return;
      const couplings = trace.c.map((rows) => rows.map(([c]) => c));
      const means = range(k + 1).map((n) => scaled(trace.s[n][0], 1 / sum(couplings[n])));
      const [[x, y], c] = [means[k], couplings[k]];
      const across = scaled([-y, x], 9 / norm([x, y]) || 0);
      attr(border, { d: pathOf([[across, scaled(across, -1)]]) });
      attr(trail, { d: pathOf([means]) });
      attr(cross, { d: `M${x - 0.1} ${y}h0.2M${x} ${y - 0.1}v0.2`, testid: "plane-mean" });
      attr(label, { transform: `translate(${x - 0.16} ${y}) scale(0.01 -0.01)` });
      const rows = trace.uHat.map(([vote], i) => {
        attr(discs[i], { r: 0.26 * Math.sqrt(c[i]) }); // its area is c
        attr(links[i], { d: pathOf([[Array.from(vote), [x, y]]]), "stroke-width": 8 * c[i] });
        return tableRow(
          LETTERS[i],
          meter(c[i], fixed(c[i]), `plane-c-${i}`),
          signed(trace.agreement(k, i, 0)),
        );
      });
      fill(table, tableRow("", rich("face.plane.coupling"), rich("face.plane.agreement")), rows);
      const [low, high] = [Math.min(...c), Math.max(...c)];
      const key = k === 0 ? "even" : low < 0.495 ? "outvoted" : "all_agree";
      fill(
        sentence,
        rich(`face.plane.${key}`, {
          name: LETTERS[c.indexOf(low)],
          low: fixed(low),
          high: fixed(high),
        }),
      );
    },
  );

  const next = () => iteration.set((iteration.get() % ITERATIONS) + 1);
  const step = button("", next, { class: "primary", testid: "plane-next" });
  lab.store.watch(iteration.get, (k) =>
    fill(step, t(k < ITERATIONS ? "face.plane.next" : "face.plane.again")),
  );
  const reset = () => release(lab, [iteration, ...knobs.flat()]);
  const controls = stack(
    row(step, button(t("face.plane.reset"), reset, { testid: "plane-reset" })),
    attr(knobSlider(lab, iteration, t("face.plane.iteration"), String), { "data-steps": true }),
    table,
    sentence,
    note(rich("face.plane.hint")),
  );
  return card(lopsided(titled(t("face.plane.stage"), board.element), controls));
}
