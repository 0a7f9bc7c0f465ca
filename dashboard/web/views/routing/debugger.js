// @ts-check
// A rule's lines, with the one that has just run and the variables as it left them.

import { fixed } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { mean } from "../../maths/vectors.js";
import { MAX_ITERATIONS } from "../../state/view.js";
import { labelled, select } from "../../ui/controls.js";
import { classes, grow, h, row, useEffect, useLab, useLast, useRef } from "../../ui/h.js";
import { Stepper } from "../../ui/steps.js";
import { numberTable } from "../../ui/table.js";
import { lineSteps, outputKind, pickPair, sceneOf } from "./subject.js";

/** @typedef {import("./subject.js").Props} Props */

/** A brief one has only the lines, and the buttons that step through them.
 * @param {Props & {brief?: boolean}} props */
export function Debugger({ trace, brief }) {
  const lab = useLab();
  const rule = useLast(trace)?.rule;
  const title = h("h2", { class: "grow" }, rule && lab.text.ruleTitle(rule.name));
  return [
    row(title, h(Stepper, { steps: lineSteps(lab, trace) })),
    h(Listing, { trace }),
    !brief && [
      row(h(PairPicker, { trace }), grow(), h(IterationCount, { trace })),
      h("div", { class: "scrolls", tabindex: 0 }, h(Variables, { trace })),
    ],
  ];
}

/** @param {Props} props */
export function Listing({ trace }) {
  const lab = useLab();
  const step = sceneOf(lab, trace)?.step;
  const items = useLast(trace)?.rule.lines.map(({ number, code, comment, assigns, in_loop }) => {
    const isLastUpdate =
      in_loop && assigns === "b" && trace?.updatesLogits && step?.iteration === trace.last;
    const lastUpdate = `routing.last_update${trace?.rule.addsAgreement ? "" : "_left_out"}`;
    const isCurrent = step?.line.number === number;
    const attributes = {
      class: classes(in_loop && "inner", trace?.isFaulty(number) && "faulty"),
      testid: `line-${number}`,
      "aria-current": isCurrent ? "step" : null,
      onclick: () => lab.act({ iteration: in_loop ? (step?.iteration ?? 0) : 0, line: number }),
    };
    return h(
      "li",
      attributes,
      h("span", { class: "note" }, number),
      h("span", { class: "code" }, lab.text.ofRule(code)),
      h(
        "span",
        { class: "note remark" },
        isLastUpdate ? lab.t(lastUpdate) : lab.text.ofRule(comment),
      ),
    );
  });
  return h("ol", { class: "listing" }, items);
}

/** The chosen voter's b and c, and every output's lengths. @param {import("./subject.js").Scene} scene */
const valuesOf = ({ trace, step, i }) => ({
  b: trace.logits[step.b]?.[i],
  c: trace.c[step.c]?.[i],
  s: trace.sLengths[step.s],
  variance: trace.variance?.[step.s]?.map((each) => mean(Array.from(each))),
  v: trace.lengths[step.v],
});

/** @param {Props} props */
function Variables({ trace }) {
  const lab = useLab();
  const [scene, { names = [], variance = null } = {}] = [
    sceneOf(lab, trace),
    useLast(trace) ?? undefined,
  ];
  const own = scene && valuesOf(scene);
  const paper =
    scene?.trace.isFaulty() &&
    scene.trace.paper &&
    valuesOf({ ...scene, trace: scene.trace.paper });
  /** @param {ArrayLike<number> | undefined} values */
  const cellsOf = (values) => names.map((_, j) => (values ? fixed(values[j], 3) : "–"));
  const all = /** @type {const} */ (["b", "c", "s", "variance", "v"]);
  const assigned = scene?.step.line.assigns;
  const isChanged = (/** @type {string} */ name) => assigned === (name === "variance" ? "s" : name);
  const rows = all
    .filter((name) => name !== "variance" || variance)
    .flatMap((name) => [
      {
        ...{ name: lab.rich(`routing.variables.${name}`), cells: cellsOf(own?.[name]) },
        ...{ class: isChanged(name) && "changed", testid: `variable-${name}` },
      },
      paper && {
        ...{ name: lab.t("routing.file.paper"), cells: cellsOf(paper[name]) },
        ...{ class: "papers", testid: `paper-${name}` },
      },
    ]);
  const head = names.map((name, j) =>
    h("span", { title: name, onclick: () => pickPair(lab, trace, null, j) }, name),
  );
  const look = { class: "variables", testid: "variables", chosen: scene?.j };
  return numberTable(["j", ...head], rows, look);
}

/** @param {Props} props */
function IterationCount({ trace }) {
  const { view, act, can, model, t } = useLab();
  if (useLast(trace)?.rule.loops === false || !can.compute) return null;
  const [name, r] = [t("routing.iterations"), view.iterations ?? trace?.iterations];
  const counts = new Set([...range(MAX_ITERATIONS).map((k) => k + 1), r ?? model.iterations]);
  const isUntrainedCount = can.decode && r && r !== model.iterations;
  const choose = (/** @type {number} */ iterations) => act({ iterations });
  return labelled(
    name,
    select(name, [...counts.entries()], r ?? model.iterations, choose, { testid: "iterations" }),
    isUntrainedCount && h("span", { class: "note" }, t("routing.trained", { r: model.iterations })),
  );
}

/** The keyboard's way to what a click on a figure does. @param {Props} props */
function PairPicker({ trace }) {
  const lab = useLab();
  const { t } = lab;
  const { i, j = 0 } = sceneOf(lab, trace) ?? {};
  const { inputs = 1, names = [], voterNames } = useLast(trace) ?? {};
  const ref = useRef(/** @type {any} */ (null));
  // What is being typed stays in the box, even where it is no voter yet.
  // The box also loses the focus as its page closes, when the ref is empty.
  const restore = () => ref.current && Object.assign(ref.current, { value: i ?? "" });
  useEffect(() => void (ref.current.valueAsNumber === i || restore()), [i]);
  function oninput() {
    const { validity, value, max } = ref.current;
    if (validity.valid) pickPair(lab, trace, Number(value), null);
    else if (value) lab.notify(t("routing.no_such_voter", { i: value, last: max }));
  }
  const limits = { type: "number", min: 0, max: inputs - 1, step: 1, required: true };
  const voter = h("input", { ref, ...limits, testid: "voter", oninput, onblur: restore });
  const choose = (/** @type {number} */ next) => pickPair(lab, trace, null, next);
  const kind = t(`routing.output.${outputKind(trace)}`);
  const output = select(kind, [...names.entries()], j, choose, { testid: "output" });
  const word = i !== undefined && voterNames && h("q", { testid: "voter-name" }, voterNames[i]);
  return [labelled(t("routing.voter"), voter), word, labelled(kind, output)];
}
