// @ts-check
// Things to try: prepared digits, a change of pose, and wrong parts. Each says what was measured.

import { replace } from "../../state/digit.js";
import { attr, h } from "../../ui/h.js";
import { percent, signed, whole } from "../../maths/format.js";
import { MAX_WRONG_PARTS } from "../../state/view.js";
import { button, dimWhen, select } from "../../ui/controls.js";
import { picture } from "../../ui/picture.js";
import { knobSlider, release } from "../../state/knobs.js";
import { controlsOf, sampleOf, TURNED } from "./guesses.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./guesses.js").Guesses} Guesses
 */

const CASES = ["clear", "ambiguous", "scrambled", "overturned"];

/** The smallest, rounded down. @param {number[]} shares */
const atLeast = (shares) => percent(Math.floor(1000 * Math.min(...shares)) / 1000, 1);

/** @param {Lab} lab */
export function preparedCases(lab) {
  const { view, watch } = lab.store;
  const { t } = lab.text;
  const { shear, thickness } = controlsOf(lab);
  const buttons = CASES.flatMap((name) => {
    const { pixels } = lab.model.agreement?.cases[name] ?? {};
    if (!pixels) return [];
    function open() {
      replace(lab, { pixels }, { iteration: null, knobs: view.knobs });
      release(lab, [shear, thickness]);
    }
    const content = h(
      "span",
      {},
      picture("", pixels),
      h("span", { class: "note" }, t(`agreement.cases.${name}`)),
    );
    const control = button(content, open, { class: "thumb", testid: `case-${name}` });
    watch(
      () => view.source?.pixels === pixels,
      (isOpen) => attr(control, { "aria-pressed": isOpen }),
    );
    return [control];
  });
  const title = h("h3", {}, t("agreement.cases.title"));
  return (
    buttons.length > 0 &&
    h("div", { class: "experiment" }, title, h("div", { class: "cases" }, buttons))
  );
}

/** @param {Lab} lab */
export function poseControls(lab) {
  const { t } = lab.text;
  const { shear, thickness } = controlsOf(lab);
  const measured = lab.model.agreement;
  const share = measured && atLeast(Object.values(measured.equivariance));
  return h(
    "div",
    { class: "experiment" },
    h("h3", {}, t("agreement.pose.title")),
    h(
      "div",
      { class: "both" },
      knobSlider(lab, shear, t("agreement.pose.slant"), signed),
      knobSlider(lab, thickness, t("agreement.pose.thickness"), (pixels) => signed(pixels, 1)),
    ),
    share && h("p", { class: "note" }, t("agreement.pose.measured", { share })),
  );
}

/** @param {Lab} lab @param {() => Guesses | null} latest */
export function outlierControls(lab, latest) {
  const { view, update, watch } = lab.store;
  const { t } = lab.text;
  const { shear, thickness, donor } = controlsOf(lab);

  /** The strongest voter that still has its own part; those on the board come first. */
  function next() {
    const now = latest();
    const strongest = now?.sound.strongest ?? [];
    const onBoard = strongest.filter((i) => now?.voters.includes(i));
    return [...onBoard, ...strongest].find((i) => !view.wrongParts.includes(i));
  }
  function mislead() {
    const i = next();
    if (i !== undefined) update({ wrongParts: [...view.wrongParts, i].slice(0, MAX_WRONG_PARTS) });
  }
  function reset() {
    update({ wrongParts: [] });
    release(lab, [shear, thickness]);
  }
  const kinds = select(t("agreement.outlier.kind"), (value) => donor.set(Number(value)), {
    testid: "donor",
  });
  watch(latest, (now) => {
    const digits = lab.model.names.flatMap((name, j) =>
      sampleOf(lab, j) ? [[j, t("agreement.outlier.from", { name })]] : [],
    );
    kinds.show([[TURNED, t("agreement.outlier.turned")], ...digits], now?.donor ?? TURNED);
  });

  const measured = lab.model.agreement;
  const effects = measured && Object.values(measured.one_wrong_part);
  const values = effects && {
    digits: whole(measured.digits),
    fell: atLeast(effects.map(({ fell }) => fell)),
    held: atLeast(effects.map(({ held }) => held)),
    n: measured.many_wrong_parts.gives_way_at,
  };
  return h(
    "div",
    { class: "experiment" },
    h("h3", {}, t("agreement.outlier.title")),
    h("p", { class: "note" }, t("agreement.outlier.hint")),
    h("label", { class: "row" }, t("agreement.outlier.kind"), kinds.element),
    h(
      "div",
      { class: "row" },
      dimWhen(
        lab,
        button(t("agreement.outlier.more"), mislead, { testid: "mislead" }),
        () => next() === undefined,
      ),
      dimWhen(
        lab,
        button(t("home.reset"), reset, { testid: "agreement-reset" }),
        () => !view.wrongParts.length && !shear.get() && !thickness.get(),
      ),
    ),
    values && h("p", { class: "note" }, t("agreement.outlier.measured", values)),
  );
}
