// @ts-check
// One output capsule's sliders, and what the decoder draws from them.

import { meaningsOf } from "../maths/meanings.js";
import { perturb } from "../maths/moves.js";
import { range } from "../maths/numbers.js";
import { attr, fill, h } from "../ui/h.js";
import { follow } from "../state/follow.js";
import { fixed, signed } from "../maths/format.js";
import { norm } from "../maths/vectors.js";
import { button, dimWhen, select, slider } from "../ui/controls.js";
import { captioned } from "../ui/picture.js";

/**
 * @typedef {import("../state/lab.js").Lab} Lab
 * @typedef {import("../maths/trace.js").Trace} Trace
 */

const REACH = 0.5;
export const SHORT = 0.3; // the decoder was trained on capsules about three times as long

/** @param {Lab} lab @param {number} output @param {ArrayLike<number>[]} vectors */
export const decodeAs = ({ backend }, output, vectors) =>
  backend.decode({ vectors, outputs: vectors.map(() => output) });

/** @param {Lab} lab @param {import("../maths/meanings.js").Meaning} meaning */
export const nameOf = ({ text }, { names }) =>
  names.map((name) => text.t(`pose.meanings.${name}`)).join(text.t("pose.meanings.and"));

/** The output that the view names, or else the longest. @param {Lab} lab @param {Trace} trace */
export function chosenOutput({ store: { view } }, trace) {
  return view.output !== null && view.output < trace.names.length ? view.output : trace.winner;
}

/**
 * Offsets mean something else on another capsule, so they do not carry over.
 * @param {Lab} lab @param {Trace | null} trace @param {number | null} output
 * @param {Partial<import("../state/view.js").View>} [alongside]
 */
export function chooseOutput({ store }, trace, output, alongside = {}) {
  const isSame = (output ?? trace?.winner) === (store.view.output ?? trace?.winner);
  const changes = { output, ...alongside };
  if (isSame || !store.view.offsets.some(Boolean)) store.update(changes);
  else store.commit({ ...changes, offsets: [], named: [] });
}

/** @param {Lab} lab @param {() => Trace | null} latest */
export function capsuleControls(lab, latest) {
  const { view, update, commit, watch } = lab.store;
  const { t } = lab.text;
  const { names, dimensions } = lab.model;

  function chosen() {
    const trace = latest();
    if (!trace) return null;
    const output = chosenOutput(lab, trace);
    return { vector: Array.from(trace.v[trace.last][output]), output };
  }

  const offsets = () => range(dimensions).map((d) => view.offsets[d] ?? 0);
  const isMoved = () => view.offsets.some(Boolean);
  const reset = button(t("home.reset"), () => isMoved() && commit({ offsets: [], named: [] }), {
    testid: "pose-reset",
  });
  dimWhen(lab, reset, () => !isMoved());

  // More strokes can hand the lead to another capsule, to which the offsets do not apply.
  /** @type {number | undefined} */
  let leader;
  /** Null when the digit came otherwise, as by Undo, which brings its own. @type {number[] | null} */
  let offsetsAtStroke = null;
  watch(
    () => view.source,
    () => {
      offsetsAtStroke = view.drawing ? view.offsets : null;
    },
  );
  watch(latest, (trace) => {
    const overtaken =
      leader !== undefined && trace && trace.winner !== leader && view.output === null;
    leader = trace?.winner;
    if (overtaken && view.offsets === offsetsAtStroke && isMoved())
      update({ offsets: [], named: [] });
  });

  const picker = select(
    t("home.capsule"),
    (value) => chooseOutput(lab, latest(), value ? Number(value) : null),
    {
      testid: "capsule",
    },
  );
  watch(
    () => [latest()?.winner, view.output],
    ([winner, output]) => {
      const automatic = t("home.longest", { name: winner == null ? "–" : names[winner] });
      picker.show([["", automatic], ...names.map((name, j) => [j, name])], output ?? "");
    },
  );

  const labels = range(dimensions).map((d) =>
    h("span", { class: "meaning", testid: `meaning-${d}` }),
  );
  const sliders = labels.map((meaning, d) =>
    slider(lab, {
      label: h("span", {}, h("b", {}, d), " ", meaning),
      min: -REACH,
      max: REACH,
      step: 0.005,
      rest: 0,
      get: () => view.offsets[d] ?? 0,
      set: (value) => update({ offsets: offsets().with(d, value) }),
      format: null,
      testid: `pose-slider-${d}`,
    }),
  );

  const original = captioned(t("home.original"), "unperturbed");
  const changed = captioned(t("home.changed"), "reconstruction");
  const length = h("span", { class: "note", testid: "pose-length" });
  const blurred = h(
    "p",
    { class: "short-capsule", testid: "short-capsule", hidden: true },
    t("home.short_capsule"),
  );
  original.element.append(blurred); // it lies over the pictures, so nothing moves for it

  const decoded = follow(
    lab,
    () => {
      const capsule = chosen();
      return capsule && { ...capsule, moved: perturb(capsule.vector, offsets(), view.holdLength) };
    },
    async ({ vector, output, moved }) => {
      const trace = latest();
      // With the sliders at rest, the trace has brought the picture along.
      const atRest = trace?.winner === output && !isMoved() && trace.decoded[0];
      const [before, after = before] = atRest
        ? [atRest]
        : await decodeAs(lab, output, [vector, moved]);
      return { original: before, changed: after, vector: moved };
    },
    (reply) => {
      original.show(reply?.original);
      changed.show(reply?.changed);
      fill(length, reply && t("home.length", { length: fixed(norm(reply.vector)) }));
      blurred.hidden = !reply || lab.model.hasParts || norm(reply.vector) >= SHORT;
      sliders.forEach(({ readout, input }, d) => {
        fill(readout, reply && signed(reply.vector[d]));
        input.disabled = !reply;
      });
    },
  );

  // Labels that changed with every move of the pen could not be read.
  const meanings = follow(
    lab,
    chosen,
    ({ vector, output }) => meaningsOf(vector, (vectors) => decodeAs(lab, output, vectors)),
    (found) =>
      labels.forEach((label, d) => {
        const words = found && nameOf(lab, found[d]);
        fill(attr(label, { title: words }), words);
        label.classList.toggle("mixed", found?.[d].names[0] === "mixed");
      }),
    { settle: 150 },
  );

  return {
    chosen,
    offsets,
    decoded,
    meanings,
    original: original.element,
    changed: changed.element,
    bar: h(
      "div",
      { class: "row" },
      h("label", { class: "row" }, t("home.capsule"), picker.element),
      h("span", { class: "grow" }, length),
      reset,
    ),
    sliders: h(
      "div",
      { class: "sliders", style: `--rows:${Math.ceil(dimensions / 2)}` },
      sliders.map(({ element }) => element),
    ),
  };
}
