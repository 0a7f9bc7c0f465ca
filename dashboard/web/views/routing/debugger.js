// @ts-check
// A rule's lines, with the one that has just run and the variables as it left them.

import { range } from "../../maths/numbers.js";
import { attr, fill, h, patch } from "../../ui/h.js";
import { fixed } from "../../maths/format.js";
import { MAX_ITERATIONS } from "../../state/view.js";
import { lastPosition, loopOf, stepAt } from "../../maths/steps.js";
import { button, dimWhen, select } from "../../ui/controls.js";
import { onArrowKeys, player } from "../../ui/steps.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("./subject.js").Subject} Subject
 * @typedef {import("./subject.js").Scene} Scene
 */

/** @param {Lab} lab @param {Subject} subject */
export function debuggerPanel(lab, subject) {
  return h(
    "section",
    { class: "card debugger", "data-panel": "debugger" },
    transport(lab, subject),
    listing(lab, subject),
    h(
      "div",
      { class: "row" },
      pairPicker(lab, subject),
      h("span", { class: "grow" }),
      iterationCount(lab, subject),
    ),
    h("div", { class: "scrolls", tabindex: 0 }, variables(lab, subject)),
  );
}

/** @param {Lab} lab @param {Subject} subject */
function transport(lab, subject) {
  const { t, ruleName } = lab.text;
  /** @param {number} direction @param {"line" | "iteration" | "all"} by */
  function move(direction, by) {
    const now = subject.scene();
    if (!now) return;
    const lines = { line: 1, iteration: loopOf(now.trace).length, all: Infinity }[by];
    const { iteration, line } = stepAt(now.trace, now.step.position + direction * lines);
    lab.store.update({ iteration, line: line.number });
  }
  /** @param {number} direction */
  function isAtEnd(direction) {
    const now = subject.scene();
    return !now || now.step.position === (direction < 0 ? 0 : lastPosition(now.trace));
  }
  const play = player(lab, {
    atEnd: () => isAtEnd(1),
    rewind: () => move(-1, "all"),
    next: () => move(1, "line"),
    pace: 800,
  });
  /** @type {typeof move} */
  const step = (...how) => {
    play.stop();
    move(...how);
  };
  onArrowKeys(lab, (direction, { shiftKey }) => step(direction, shiftKey ? "iteration" : "line"));

  /** @param {string} testid @param {string} arrow @param {Parameters<typeof move>} how */
  function stepButton(testid, arrow, ...how) {
    const title = t(`routing.step.${testid}`);
    const control = button(arrow, () => step(...how), { title, "aria-label": title, testid });
    return dimWhen(lab, control, () => isAtEnd(how[0]));
  }
  const [name, label] = [
    h("h2", { class: "grow" }),
    h("span", { class: "iteration", testid: "iteration" }),
  ];
  subject.watch((now) => {
    const rule = now?.trace.rule.name ?? "dynamic";
    fill(name, ["dynamic", "none"].includes(rule) ? t("routing.procedure") : ruleName(rule));
    const values = now && { k: now.step.iteration + 1, r: now.trace.iterations };
    fill(label, values && now.step.position ? t("home.iteration", values) : t("routing.start"));
  });
  return h(
    "div",
    { class: "row" },
    name,
    h(
      "div",
      { class: "row transport" },
      stepButton("previous-iteration", "«", -1, "iteration"),
      stepButton("routing-previous", "‹", -1, "line"),
      label,
      stepButton("routing-next", "›", 1, "line"),
      stepButton("next-iteration", "»", 1, "iteration"),
      play.element,
    ),
  );
}

/** @param {Lab} lab @param {Subject} subject */
function listing(lab, subject) {
  const { ofRule, t } = lab.text;
  const list = h("ol", { class: "listing" });
  /** @type {import("../../maths/trace.js").Line[]} */
  let lines = [];

  /** @param {(typeof lines)[number]} line */
  function item({ number, code, in_loop }) {
    const run = () =>
      lab.store.update({
        iteration: in_loop ? (subject.scene()?.step.iteration ?? 0) : 0,
        line: number,
      });
    const parts = [
      h("span", { class: "note" }, number),
      h("span", { class: "code" }, ofRule(code)),
    ];
    return h(
      "li",
      { class: in_loop && "inner", testid: `line-${number}`, onclick: run },
      parts,
      h("span", { class: "note" }),
    );
  }
  // An empty canvas leaves the last rule's lines where they are, so that nothing jumps.
  lab.store.watch(
    () => subject.trace()?.rule.lines ?? lines,
    (next) => {
      lines = next;
      fill(list, lines.map(item));
    },
  );
  subject.watch((now) => {
    lines.forEach(({ number, comment, assigns, in_loop }, n) => {
      const element = list.children[n];
      const isLastUpdate =
        in_loop &&
        assigns === "b" &&
        now?.trace.updatesLogits &&
        now.step.iteration === now.trace.last;
      attr(element, { "aria-current": now?.step.line.number === number ? "step" : null });
      element.classList.toggle(
        "faulty",
        Boolean(now?.trace.findings.some(({ line }) => line === number)),
      );
      const remark = now?.trace.addsAgreement ? "last_update" : "last_update_left_out";
      patch(element.children[2], isLastUpdate ? t(`routing.${remark}`) : ofRule(comment));
    });
  });
  return list;
}

/** The chosen voter's b and c, and every output's lengths. @param {Scene} scene */
const valuesOf = ({ trace, step, i }) => ({
  b: trace.logits[step.b]?.[i],
  c: trace.c[step.c]?.[i],
  s: trace.sLengths[step.s],
  v: trace.lengths[step.v],
});

/** @param {Lab} lab @param {Subject} subject */
function variables({ text: { rich, t } }, subject) {
  const table = h("table", { class: "numbers variables", testid: "variables" });
  /** @type {string[]} */
  let names = [];
  table.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLTableCellElement && target.title)
      subject.pick(null, target.cellIndex - 1);
  });
  subject.watch((now) => {
    names = now?.trace.names ?? names;
    const chosen = (/** @type {number} */ j) => j === now?.j && "chosen";
    const head = names.map((name, j) => h("th", { class: chosen(j), title: name }, name));
    /** @param {ArrayLike<number> | undefined} values */
    const cells = (values) =>
      names.map((_, j) => h("td", { class: chosen(j) }, values ? fixed(values[j], 3) : "–"));
    const [own, paper] = [
      now && valuesOf(now),
      now?.trace.paper && valuesOf({ ...now, trace: now.trace.paper }),
    ];
    const rows = /** @type {const} */ (["b", "c", "s", "v"]).flatMap((name) => {
      const marks = {
        class: now?.step.line.assigns === name && "changed",
        testid: `variable-${name}`,
      };
      const row = h(
        "tr",
        marks,
        h("th", {}, rich(`routing.variables.${name}`)),
        cells(own?.[name]),
      );
      if (!paper || !now?.trace.findings.length) return [row];
      return [
        row,
        h(
          "tr",
          { class: "papers", testid: `paper-${name}` },
          h("th", {}, t("routing.file.paper")),
          cells(paper[name]),
        ),
      ];
    });
    patch(table, h("tr", {}, h("th", {}, "j"), head), rows);
  });
  return table;
}

/** @param {Lab} lab @param {Subject} subject */
function iterationCount({ store, text: { t }, model, backend }, subject) {
  if (backend.transport.isRecording) return null;
  const choice = select(t("routing.iterations"), (r) => store.update({ iterations: Number(r) }), {
    testid: "iterations",
  });
  store.watch(
    () => store.view.iterations ?? subject.trace()?.iterations ?? model.iterations,
    (r) => {
      const counts = new Set([...range(MAX_ITERATIONS).map((k) => k + 1), r]);
      choice.show(
        [...counts].map((count) => [count, count]),
        r,
      );
    },
  );
  const trained =
    !store.view.file &&
    !model.isOwn &&
    h("span", { class: "note" }, t("routing.trained", { r: model.iterations }));
  return h("label", { class: "row" }, t("routing.iterations"), choice.element, trained);
}

/** The keyboard's way to what a click on a figure does. @param {Lab} lab @param {Subject} subject */
function pairPicker({ text: { t }, notify }, subject) {
  const voter = h("input", { type: "number", min: 0, step: 1, required: true, testid: "voter" });
  const restore = () => {
    voter.value = String(subject.scene()?.i ?? "");
  };
  voter.addEventListener("input", () => {
    if (voter.validity.valid) subject.pick(voter.valueAsNumber, null);
    else if (voter.value) notify(t("routing.no_such_voter", { i: voter.value, last: voter.max }));
  });
  voter.addEventListener("blur", restore);
  const output = select(t("routing.output"), (j) => subject.pick(null, Number(j)), {
    testid: "output",
  });
  subject.watch((now) => {
    if (!now) return;
    voter.max = String(now.trace.inputs - 1);
    if (voter.valueAsNumber !== now.i) restore();
    output.show(
      now.trace.names.map((name, j) => [j, name]),
      now.j,
    );
  });
  return [
    h("label", { class: "row" }, t("routing.voter"), voter),
    h("label", { class: "row" }, t("routing.output"), output.element),
  ];
}
