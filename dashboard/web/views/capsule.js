// @ts-check
// One output capsule's sliders, and what the decoder draws from them.

import { fixed, signed } from "../maths/format.js";
import { meaningsOf } from "../maths/meanings.js";
import { perturb } from "../maths/moves.js";
import { range } from "../maths/numbers.js";
import { norm } from "../maths/vectors.js";
import { chooseOutput, chosenOutput } from "../state/digit.js";
import { button, labelled, Slider, select } from "../ui/controls.js";
import {
  across,
  classes,
  h,
  row,
  useEffect,
  useFollow,
  useLab,
  useLast,
  useMemo,
  useRef,
} from "../ui/h.js";
import { captioned } from "../ui/picture.js";
import { effect } from "../vendor/preact.js";

/**
 * @typedef {import("../state/lab.js").Lab} Lab
 * @typedef {import("../maths/trace.js").Trace} Trace
 * @typedef {ReturnType<typeof useCapsule>} Capsule
 */

const REACH = 0.5;
export const SHORT = 0.3; // the decoder was trained on capsules about three times as long

/** @param {Lab} lab @param {number} output @param {ArrayLike<number>[]} vectors */
export const decodeAs = ({ backend }, output, vectors) =>
  backend.decode({ vectors, outputs: vectors.map(() => output) });

/** @param {Lab} lab @param {import("../maths/meanings.js").Meaning} meaning */
export const nameOf = ({ t }, { names }) =>
  names.map((name) => t(`pose.meanings.${name}`)).join(t("pose.meanings.and"));

/** @param {Lab} lab */
export const offsetsOf = ({ view, model }) =>
  range(model.dimensions).map((d) => view.offsets[d] ?? 0);

/** The chosen capsule, its pictures with and without the sliders, and what each dimension does.
 * @param {Trace | null} trace */
export function useCapsule(trace) {
  const lab = useLab();
  const { view } = lab;
  const output = trace ? chosenOutput(lab, trace) : 0;
  const chosen = useMemo(
    () => trace && { vector: Array.from(trace.v[trace.last][output]), output },
    [trace, output],
  );
  useOffsetsOfLeader(trace);

  const decoded = useFollow(
    () => chosen && { ...chosen, moved: perturb(chosen.vector, offsetsOf(lab), view.holdLength) },
    async ({ vector, output, moved }) => {
      // With the sliders at rest, the trace has brought the picture along.
      const atRest = trace?.winner === output && !view.offsets.some(Boolean) && trace.decoded[0];
      const [original, changed = original] = atRest
        ? [atRest]
        : await decodeAs(lab, output, [vector, moved]);
      return { original, changed, vector: moved };
    },
  );
  // The labels take 33 decodings, which would hold up the pen, so they wait for it to lift.
  const lifted = useLast(lab.isPenDown.value ? null : { chosen });
  const meanings = useFollow(
    () => lifted?.chosen ?? null,
    ({ vector, output }) => meaningsOf(vector, (vectors) => decodeAs(lab, output, vectors)),
  );
  return { trace, chosen, decoded, meanings };
}

/** A stroke can hand the lead to another capsule, to which the offsets do not apply.
 * @param {Trace | null} trace */
function useOffsetsOfLeader(trace) {
  const { view, act, store, isPenDown } = useLab();
  const [leader, stroke] = [useRef(trace?.winner), useRef(0)];
  useEffect(
    () =>
      effect(() => {
        if (isPenDown.value) stroke.current = store.gesture();
      }),
    [],
  );
  useEffect(() => {
    const isOvertaken = leader.current !== undefined && trace && trace.winner !== leader.current;
    leader.current = trace?.winner;
    const isByStroke = stroke.current === store.gesture();
    if (isOvertaken && isByStroke && view.output === null) act({ offsets: [], named: [] });
  }, [trace]);
}

/** Children are more pictures. @param {{capsule: Capsule, children?: import("../ui/h.js").Children}} props */
export function Decoded({ capsule: { decoded }, children }) {
  const { t, model } = useLab();
  const isBlurred = decoded && !model.hasParts && norm(decoded.vector) < SHORT;
  const warning = { class: "short-capsule", testid: "short-capsule" };
  return h(
    "div",
    { class: "decoded" },
    across(
      captioned(decoded?.original, t("home.original"), "unperturbed"),
      captioned(decoded?.changed, t("home.changed"), "reconstruction"),
      children,
    ),
    isBlurred && h("p", warning, t("home.short_capsule")), // over the pictures, so nothing moves
  );
}

/** Which capsule, how long it is, and Reset. @param {{capsule: Capsule}} props */
export function CapsuleBar({ capsule: { trace, decoded } }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const longest = t("home.longest", { name: trace ? trace.names[trace.winner] : "–" });
  /** @type {[number | null, string][]} */
  const options = [[null, longest], ...lab.model.names.entries()];
  const choose = (/** @type {number | null} */ j) => chooseOutput(lab, trace, j);
  const length = decoded && t("home.length", { length: fixed(norm(decoded.vector)) });
  const picker = select(t("home.capsule"), options, view.output, choose, { testid: "capsule" });
  return row(
    labelled(t("home.capsule"), picker),
    h("span", { class: "grow note", testid: "pose-length" }, length),
    button(t("home.reset"), () => act({ offsets: [], named: [] }), {
      testid: "pose-reset",
      dimmed: !view.offsets.some(Boolean),
    }),
  );
}

/** `only` names the dimensions to show, if not all. @param {{capsule: Capsule, only?: number[]}} props */
export function CapsuleSliders({ capsule: { decoded, meanings }, only }) {
  const lab = useLab();
  const offsets = offsetsOf(lab);
  const sliders = (only ?? range(offsets.length)).map((d) => {
    const words = meanings ? nameOf(lab, meanings[d]) : "";
    const look = classes("meaning", meanings?.[d].names[0] === "mixed" && "mixed");
    const meaning = h("span", { class: look, title: words, testid: `meaning-${d}` }, words);
    return h(Slider, {
      ...{ value: offsets[d], min: -REACH, max: REACH, step: 0.005, disabled: !decoded },
      label: [h("b", {}, d), " ", meaning],
      set: (next) => lab.act({ offsets: offsetsOf(lab).with(d, next) }),
      readout: decoded && signed(decoded.vector[d]),
      testid: `pose-slider-${d}`,
    });
  });
  return h("div", { class: "sliders", style: `--rows:${Math.ceil(sliders.length / 2)}` }, sliders);
}

/** The pictures, the choice of capsule and the sliders together. @param {{trace: Trace | null}} props */
export function Posing({ trace }) {
  const capsule = useCapsule(trace);
  return [h(Decoded, { capsule }), h(CapsuleBar, { capsule }), h(CapsuleSliders, { capsule })];
}
