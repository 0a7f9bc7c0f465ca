// @ts-check

import { attr, fill, h, svg } from "../../../ui/h.js";
import { follow } from "../../../state/follow.js";
import { fixed, percent, signed } from "../../../maths/format.js";
import { pageLink } from "../../../ui/page-link.js";
import { tint } from "../../../ui/colours.js";
import { button } from "../../../ui/controls.js";
import { knob, knobSlider, turn } from "../../../state/knobs.js";
import {
  card,
  formula,
  lesson,
  lopsided,
  meter,
  note,
  row,
  stack,
  tableRow,
  titled,
} from "../frame.js";
import { SCRAMBLED, WHOLES } from "../maths/shapes.js";
import { faceVotes } from "../maths/votes.js";
import { faceParts } from "../parts.js";
import { placed, stage, turnable } from "../stage.js";
import { otherRules } from "./other-rules.js";
import { plane } from "./plane.js";

/** How a predicted whole is drawn: an outline that shows where it is and which way is up. */
const OUTLINES = {
  face: "M0 16A13 16 0 1 1 0.01 16M-3 16L0 19L3 16",
  boat: "M-11 -1H11L7 -7H-7ZM0 -1V12L9 3H0",
};

const PRESETS = {
  face: WHOLES.face,
  misplaced: { ...WHOLES.face, nose: [16, -14, 40] },
  turned: { eyes: [-5, 5, 45], nose: [0, 0, 45], mouth: [6, -6, 45] },
  scrambled: SCRAMBLED,
  boat: WHOLES.boat,
};

/** @param {import("../../../state/lab.js").Lab} lab */
export default function face(lab) {
  const { rich, t } = lab.text;
  const [parts, wholes] = [faceParts(lab), Object.keys(WHOLES)];
  const iterations = knob(lab, "face.iterations", 3, 1, 6);

  const board = stage(t("face.stage"), 28);
  const outlines = parts.map(() =>
    Object.entries(OUTLINES).map(([whole, d]) => svg("path", { class: `predicted ${whole}`, d })),
  );
  const levers = parts.map(({ name, title, knobs, pose }) => {
    const cx = name === "nose" ? 7 : 12;
    const lever = svg(
      "g",
      {},
      svg("circle", { cx, r: 2.4 }),
      svg("circle", { class: "grip", cx, r: 1.2 }),
    );
    lab.store.watch(pose, (now) => attr(lever, { transform: placed(now) }));
    return turnable(lab, lever, t("face.turn", { part: title }), knobs[2], pose);
  });
  board.layer.append(...outlines.flat(), ...parts.map(({ element }) => element), ...levers);

  const [ballot, says] = [0, 1].map(() => h("table", { class: "numbers ballot" }));
  const sum = formula();
  const ballots = () =>
    faceVotes(Object.fromEntries(parts.map(({ name, pose }) => [name, pose()])));
  lab.store.watch(ballots, ({ predictions }) =>
    outlines.map((own, i) =>
      own.map((each, j) => attr(each, { transform: placed(predictions[i][j]) })),
    ),
  );

  /** @param {import("../../../maths/trace.js").Trace | null} trace */
  function show(trace) {
    if (!trace) return;
    const [b, c, lengths] = [trace.b[trace.last], trace.c[trace.last], trace.lengths[trace.last]];
    const say = parts.map((_, i) => trace.share([i], 0));
    const rows = parts.map(({ name, title, element }, i) => {
      // A part fades as its say in the longer capsule falls below that of the others.
      const shares = parts.map((_, n) => trace.share([n], trace.winner));
      attr(element, { style: `--say:${shares[i] / Math.max(...shares)}` });
      const cells = wholes.flatMap((whole, j) => {
        attr(outlines[i][j], { style: `stroke-width:${6 * c[i][j]}px;opacity:${c[i][j] ** 1.5}` });
        const look = { style: tint(lab.colours, 2 * c[i][j] - 1), testid: `c-${name}-${whole}` };
        return [h("td", {}, signed(b[i][j])), h("td", look, fixed(c[i][j]))];
      });
      return h("tr", {}, h("th", {}, title), cells);
    });
    const titles = wholes.map((whole) =>
      h("th", { colspan: 2, class: whole }, t(`lessons.wholes.${whole}`)),
    );
    const symbols = wholes.flatMap(() => [rich("face.b"), rich("face.c")]);
    fill(ballot, h("tr", {}, h("td"), titles), tableRow("", ...symbols), rows);
    fill(
      says,
      parts.map(({ name, title }, i) =>
        tableRow(t("face.say", { part: title }), meter(say[i], percent(say[i]), `say-${name}`)),
      ),
      wholes.map((whole, j) =>
        tableRow(
          rich("face.length", { whole: t(`lessons.wholes.${whole}`) }),
          meter(lengths[j], fixed(lengths[j]), `length-${whole}`),
        ),
      ),
    );
    const [eyes, nose, mouth] = c.map(([toFace]) => fixed(toFace));
    const [s, v] = [fixed(trace.sLengths[trace.last][0]), fixed(lengths[0])];
    fill(sum, rich("face.formula", { eyes, nose, mouth, s, v }));
  }
  follow(
    lab,
    () => ({ votes: ballots().votes, iterations: iterations.get() }),
    lab.backend.route,
    show,
  );

  const knobs = parts.flatMap((each) => each.knobs);
  const presets = Object.entries(PRESETS).map(([name, poses]) => {
    const arrange = () => turn(lab, knobs, Object.values(poses).flat());
    return button(t(`lessons.presets.${name}`), arrange, { testid: `preset-${name}` });
  });
  const slider = knobSlider(lab, iterations, rich("face.iterations"), String);
  slider.dataset.steps = "";
  const controls = stack(row(presets), slider, says, ballot, note(rich("face.hint")));
  const onward = h(
    "p",
    {},
    pageLink(lab, "agreement", { testid: "to-agreement" }, t("face.to_agreement")),
  );
  const playground = card(lopsided(titled(t("face.stage"), board.element), controls), sum, onward);
  return lesson(lab, () => ({ right: "yes" }), plane(lab), playground, otherRules(lab));
}
