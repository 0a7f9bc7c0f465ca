// @ts-check
// Things to try: prepared digits, a change of pose, and wrong parts. Each says what was measured.

import { percent, signed, whole } from "../../maths/format.js";
import { prepare } from "../../state/digit.js";
import { release } from "../../state/knobs.js";
import { MAX_WRONG_PARTS } from "../../state/view.js";
import { button, KnobSlider, labelled, select } from "../../ui/controls.js";
import { across, h, note, row, useLab } from "../../ui/h.js";
import { Picture } from "../../ui/picture.js";
import { controlsOf, sampleOf, TURNED } from "./guesses.js";

const CASES = ["clear", "ambiguous", "scrambled", "overturned"];

/** The smallest, rounded down. @param {number[]} shares */
const atLeast = (shares) => percent(Math.floor(1000 * Math.min(...shares)) / 1000, 1);

/** @param {string} title @param {...import("../../ui/h.js").Children} content */
const experiment = (title, ...content) =>
  h("div", { class: "experiment" }, h("h3", {}, title), ...content);

export function PreparedCases() {
  const lab = useLab();
  const { cases } = lab.model.agreement ?? {};
  if (!cases) return null;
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
  return experiment(lab.t("agreement.cases.title"), h("div", { class: "cases" }, buttons));
}

export function PoseControls() {
  const lab = useLab();
  const { t } = lab;
  const { shear, thickness } = controlsOf(lab);
  const measured = lab.model.agreement;
  const share = measured && atLeast(Object.values(measured.equivariance));
  const inPixels = (/** @type {number} */ pixels) => signed(pixels, 1);
  return experiment(
    t("agreement.pose.title"),
    across(
      h(KnobSlider, { knob: shear, label: t("agreement.pose.slant"), format: signed }),
      h(KnobSlider, { knob: thickness, label: t("agreement.pose.thickness"), format: inPixels }),
    ),
    share && note(t("agreement.pose.measured", { share })),
  );
}

/** @param {{guesses: import("./guesses.js").Guesses | null}} props */
export function OutlierControls({ guesses }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const { shear, thickness, donor } = controlsOf(lab);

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
  /** @type {[number, string][]} */
  const donors = lab.model.names.flatMap((name, j) =>
    sampleOf(lab, j) ? [[j, t("agreement.outlier.from", { name })]] : [],
  );
  donors.unshift([TURNED, t("agreement.outlier.turned")]);
  const [kind, from] = [t("agreement.outlier.kind"), guesses?.donor ?? TURNED];

  const measured = lab.model.agreement;
  const effects = measured && Object.values(measured.one_wrong_part);
  const values = effects && {
    digits: whole(measured.digits),
    fell: atLeast(effects.map(({ fell }) => fell)),
    held: atLeast(effects.map(({ held }) => held)),
    n: measured.many_wrong_parts.gives_way_at,
  };
  const isAsItWas = !view.wrongParts.length && !shear.get() && !thickness.get();
  return experiment(
    t("agreement.outlier.title"),
    note(t("agreement.outlier.hint")),
    labelled(kind, select(kind, donors, from, donor.set, { testid: "donor" })),
    row(
      button(t("agreement.outlier.more"), mislead, {
        testid: "mislead",
        dimmed: next === undefined,
      }),
      button(t("home.reset"), reset, { testid: "agreement-reset", dimmed: isAsItWas }),
    ),
    values && note(t("agreement.outlier.measured", values)),
  );
}
