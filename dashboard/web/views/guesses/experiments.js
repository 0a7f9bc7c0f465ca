// @ts-check
// Things to try: wrong parts, a change of pose, and prepared digits; and what was measured of them.

import { percent, signed, whole } from "../../maths/format.js";
import { prepare } from "../../state/digit.js";
import { release } from "../../state/knobs.js";
import { MAX_WRONG_PARTS } from "../../state/view.js";
import { button, folded, KnobSlider, select } from "../../ui/controls.js";
import { across, h, note, row, useLab } from "../../ui/h.js";
import { Picture } from "../../ui/picture.js";
import { controlsOf, sampleOf, TURNED } from "./guesses.js";

/** @typedef {{guesses: import("./guesses.js").Guesses | null}} Props */

const CASES = ["clear", "ambiguous", "scrambled", "overturned"];

export function PreparedCases() {
  const lab = useLab();
  const cases = lab.model.agreement?.cases ?? {};
  const buttons = CASES.filter((name) => name in cases).map((name) => {
    const { pixels } = cases[name];
    const words = h("span", { class: "note" }, lab.t(`agreement.cases.${name}`));
    const open = () => prepare(lab, { pixels }, { iteration: null });
    return button([h(Picture, { image: pixels }), words], open, {
      class: "thumb",
      testid: `case-${name}`,
      "aria-pressed": lab.view.prepared?.source.pixels === pixels,
    });
  });
  return h("div", { class: "prepared-cases" }, buttons);
}

export function PoseSliders() {
  const lab = useLab();
  const { shear, thickness } = controlsOf(lab);
  const inPixels = (/** @type {number} */ pixels) => signed(pixels, 1);
  return across(
    h(KnobSlider, { knob: shear, label: lab.t("agreement.pose.slant"), format: signed }),
    h(KnobSlider, { knob: thickness, label: lab.t("agreement.pose.thickness"), format: inPixels }),
  );
}

/** The children join the buttons. @param {Props & {children?: import("../../ui/h.js").Children}} props */
export function WrongPartButtons({ guesses, children }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const { shear, thickness } = controlsOf(lab);
  // The strongest voter that still has its own part; those on the board come first.
  const strongest = guesses?.sound.strongest ?? [];
  const onBoard = strongest.filter((i) => guesses?.voters.includes(i));
  const next = [...onBoard, ...strongest].find((i) => !view.wrongParts.includes(i));
  const mislead = () =>
    act({ wrongParts: [...view.wrongParts, next ?? 0].slice(0, MAX_WRONG_PARTS) });
  function reset() {
    act({ wrongParts: [] });
    release(lab, [shear, thickness]);
  }
  const isAsItWas = !view.wrongParts.length && !shear.get() && !thickness.get();
  return row(
    button(t("agreement.outlier.more"), mislead, { testid: "mislead", dimmed: next === undefined }),
    children,
    button(t("agreement.outlier.reset"), reset, { testid: "agreement-reset", dimmed: isAsItWas }),
  );
}

/** Where wrong parts come from. @param {Props} props */
export function Donor({ guesses }) {
  const lab = useLab();
  const { t } = lab;
  const { donor } = controlsOf(lab);
  /** @type {[number | null, string][]} */
  const donors = lab.model.names.flatMap((name, j) =>
    sampleOf(lab, j) ? [[j, t("agreement.outlier.from", { name })]] : [],
  );
  donors.unshift([null, t("agreement.outlier.unlike")], [TURNED, t("agreement.outlier.turned")]);
  const isKnown = donor.isSet() || guesses?.trace.changes.misled.length;
  const chosen = isKnown ? (guesses?.donor ?? donor.get()) : null;
  const choose = (/** @type {number | null} */ j) =>
    j === null ? release(lab, [donor]) : donor.set(j);
  return select(t("agreement.outlier.kind"), donors, chosen, choose, { testid: "donor" });
}

/** @param {Props} props */
export function RivalPicker({ guesses }) {
  const { model, act, t } = useLab();
  const [winner, rival] = guesses?.outputs ?? [];
  const others = [...model.names.entries()].filter(([j]) => j !== winner);
  const choose = (/** @type {number} */ j) => act({ rival: j });
  return select(t("agreement.rival.title"), others, rival, choose, { testid: "rival" });
}

/** The smallest, rounded down. @param {number[]} shares */
const atLeast = (shares) => percent(Math.floor(1000 * Math.min(...shares)) / 1000, 1);

/** What the ticks mean, and how the experiments went on validation digits. */
export function HowWeKnow() {
  const { model, t } = useLab();
  const measured = model.agreement;
  const effects = Object.values(measured?.one_wrong_part ?? {});
  const values = measured && {
    digits: whole(measured.digits),
    fell: atLeast(effects.map(({ fell }) => fell)),
    held: atLeast(effects.map(({ held }) => held)),
    n: measured.many_wrong_parts.gives_way_at,
    share: atLeast(Object.values(measured.equivariance)),
  };
  return folded(
    t("agreement.how.title"),
    note(t(`agreement.how.${model.rule.measure}`)),
    values && [note(t("agreement.how.outlier", values)), note(t("agreement.how.pose", values))],
    model.hasVoteLoss && note(t("agreement.how.taught")),
  );
}
