// @ts-check
// Claim 1: a digit in a pose that the network never saw. Why the paper's network fails, and what mends it.

import { fixed, percent, signed, whole } from "../../maths/format.js";
import { knob, release } from "../../state/knobs.js";
import { button, Slider } from "../../ui/controls.js";
import { h, halves, note, useLab } from "../../ui/h.js";
import { AccuracyByAngle, TurnedDigit, TurnReadout, turnKnob } from "../../views/claims/turning.js";
import { charts, fairness, HowWeKnow, leads, paragraph, part, verdict } from "./evidence.js";

const KINDS = ["capsnet", "cnn", "poses", "turned_cnn"];
const MORE_KINDS = ["no_routing", "parts"];
const CLEAR_GAP = 0.01; // in accuracy: about one standard error, on a few hundred test digits

/** @type {Record<string, {step: number, format: (value: number) => string}>} */
const OTHER_CHANGES = {
  shift: { step: 0.25, format: signed },
  scale: { step: 0.01, format: (value) => `×${fixed(value)}` },
  shear: { step: 0.01, format: signed },
};

/** @param {import("./evidence.js").Claim} claim */
export function Transformations(claim) {
  const lab = useLab();
  const { t, rich } = lab;
  const [{ evidence }, { turning }] = [claim, claim.all];
  const testName = (/** @type {string} */ change) => t(`claims.transformations.changes.${change}`);
  /** @param {any} readouts */
  const errors = ({ models, guess_error }) => ({
    ...Object.fromEntries(
      Object.entries(models).map(([name, each]) => [name, fixed(each.capsule.error, 0)]),
    ),
    mnistVote: fixed(models.mnist.vote.error, 0),
    posesVote: fixed(models.poses.vote.error, 0),
    guess: fixed(guess_error, 0),
  });
  const anyAngle = Object.fromEntries(KINDS.map((k) => [k, percent(turning.anyAngle[k], 1)]));
  const mend = (/** @type {string} */ kind) =>
    paragraph(
      lab,
      rich(`claims.mends.${kind}`, { ...anyAngle, images: whole(turning.turnedImages) }),
      leads(lab, claim, testName, kind),
    );
  const gap = turning.anyAngle.turned_cnn - turning.anyAngle.poses;
  const winner = Math.abs(gap) < CLEAR_GAP ? "level" : gap > 0 ? "cnn_ahead" : "poses_ahead";
  const method = [
    ...fairness(lab, claim),
    t("claims.transformations.method", {
      tested: whole(evidence.testImages),
      cut: whole(evidence.cutOff),
      changed: whole(evidence.changedImages),
      circle: whole(turning.testImages),
    }),
    rich("claims.readout.method", {
      ...errors(turning.smallTurns),
      tested: whole(turning.readouts.test_images),
      reach: turning.smallReach,
    }),
  ];
  const { capsnet, cnn } = evidence.rows[0].means; // under rotation
  const scores = { capsnet: percent(capsnet), cnn: percent(cnn) };
  const turned = t("claims.transformations.turned", {
    ...scores,
    reach: evidence.sliders.rotation.max,
  });
  return [
    verdict(lab, claim, leads(lab, claim, testName), turned),
    h(Demonstration, { ranges: evidence.sliders }),
    h(AccuracyByAngle, { kinds: KINDS }),
    part(
      lab,
      "why",
      h(TurnReadout, {}),
      h("p", { testid: "why" }, rich("claims.readout.why", errors(turning.readouts))),
    ),
    part(
      lab,
      "mends",
      halves(mend("poses"), mend("turned_cnn")),
      h("p", {}, t(`claims.mends.${winner}`)),
    ),
    h(HowWeKnow, { ...claim, method, testName }, charts(claim)),
  ];
}

/** @param {{ranges: Record<string, {min: number, max: number, rest: number}>}} props */
function Demonstration({ ranges }) {
  const lab = useLab();
  const { t } = lab;
  const changes = Object.entries(OTHER_CHANGES).map(([name, { step, format }]) => {
    const { min, max, rest } = ranges[name];
    return { change: name, rest, format, knob: knob(lab, `claims.${name}`, rest, min, max, step) };
  });
  const knobs = changes.map((each) => each.knob);
  // A link that holds one of the other changes opens with them in view.
  const more = knob(lab, "claims.more", Number(knobs.some(({ isSet }) => isSet())), 0, 1);
  const isOpen = more.get() === 1;
  const [x, scale, shear] = knobs.map(({ get }) => get());
  const sliders = changes.map(({ change, rest, format, knob: { get, set, min, max, step } }) =>
    h(Slider, {
      ...{ value: get(), set, min, max, step, rest, readout: format(get()) },
      label: t(`claims.transformations.sliders.${change}`),
      testid: `claim-${change}`,
    }),
  );
  const reset = () => release(lab, [turnKnob(lab), ...knobs]);
  const toggle = { class: "link", testid: "claim-more", "aria-expanded": isOpen };
  return [
    h(
      TurnedDigit,
      isOpen
        ? { kinds: [...KINDS, ...MORE_KINDS], alongside: { x, scale, shear } }
        : { kinds: KINDS },
    ),
    isOpen &&
      h(
        "div",
        { class: "levers" },
        sliders,
        button(t("claims.reset"), reset, { testid: "claim-reset" }),
      ),
    h(
      "div",
      { class: "row spread" },
      note(t("claims.transformations.hint")),
      button(
        t(`claims.transformations.${isOpen ? "less" : "more"}`),
        () => more.set(Number(!isOpen)),
        toggle,
      ),
    ),
  ];
}
