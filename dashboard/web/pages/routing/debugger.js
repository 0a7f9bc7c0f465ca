// @ts-check
// Procedure 1, with the line that has just run and the variables as it left them.

import { context } from "../../shell/context.js";
import { attr, clamp, fill, h, range } from "../../shell/dom.js";
import { update, view, watch } from "../../shell/store.js";
import { fixed, rich, t } from "../../shell/text.js";
import { votes } from "../../shell/votes.js";
import { button, dimWhen, select } from "../../widgets/controls.js";
import { onArrowKeys, player } from "../../widgets/stepper.js";
import { iteration, iterations, pick } from "./scene.js";

const LOOP = [4, 5, 6, 7];
/** @type {Record<number, string>} */
const ASSIGNS = { 2: "b", 4: "c", 5: "s", 6: "v", 7: "b" };

// Positions count the lines that have run: 0 is line 2, and each iteration adds four.
const lastPosition = () => LOOP.length * iterations();
const position = () =>
  view.line === 2 ? 0 : LOOP.length * iteration() + LOOP.indexOf(view.line) + 1;

/** @param {number} wanted */
function goTo(wanted) {
  const inLoop = clamp(wanted, 0, lastPosition()) - 1;
  if (inLoop < 0) update({ iteration: 0, line: 2 });
  else update({ iteration: Math.floor(inLoop / LOOP.length), line: LOOP[inLoop % LOOP.length] });
}

export function debuggerPanel() {
  const table = h("table", { class: "numbers variables", testid: "variables" });
  const pair = pairPicker();
  const element = h(
    "section",
    { class: "card debugger" },
    transport(),
    listing(),
    h("div", { class: "row" }, pair.element, h("span", { class: "grow" }), iterationCount()),
    h("div", { class: "scrolls", tabindex: 0 }, table),
  );

  /** @param {any} reply */
  function show(reply) {
    pair.show(reply);
    /** @type {string[]} */
    const names = reply?.names ?? context.model.names;
    const chosen = (/** @type {number} */ j) => j === reply?.output && "chosen";
    const head = names.map((name, j) =>
      h("th", { class: chosen(j), title: name, onclick: () => pick([null, j]) }, name),
    );
    const rows = ["b", "c", "s", "v"].map((name) => {
      const values = reply?.variables[name];
      const cells = names.map((_, j) =>
        h("td", { class: chosen(j) }, values ? fixed(values[j], 3) : "–"),
      );
      const marks = { class: ASSIGNS[view.line] === name && "changed", testid: `variable-${name}` };
      return h("tr", marks, h("th", {}, rich(`routing.variables.${name}`)), cells);
    });
    fill(table, h("tr", {}, h("th", {}, "j"), head), rows);
  }
  return { element, show };
}

function transport() {
  const play = player({
    atEnd: () => position() === lastPosition(),
    rewind: () => goTo(0),
    next: () => goTo(position() + 1),
    pace: 800,
  });
  /** @param {number} lines */
  function move(lines) {
    play.stop();
    goTo(position() + lines);
  }
  onArrowKeys((direction, { shiftKey }) => move(direction * (shiftKey ? LOOP.length : 1)));

  /** @param {string} name @param {string} arrow @param {number} lines */
  function step(name, arrow, lines) {
    const title = t(`routing.step.${name}`);
    const control = button(arrow, () => move(lines), { title, "aria-label": title, testid: name });
    return dimWhen(control, () => position() === (lines < 0 ? 0 : lastPosition()));
  }
  const label = h("span", { class: "iteration", testid: "iteration" });
  watch(
    () => ({ k: iteration() + 1, r: iterations(), start: view.line === 2 }),
    ({ k, r, start }) => fill(label, start ? t("routing.start") : t("home.iteration", { k, r })),
  );
  return h(
    "div",
    { class: "row" },
    h("h2", { class: "grow" }, t("routing.procedure")),
    step("previous-iteration", "«", -LOOP.length),
    step("previous-line", "‹", -1),
    label,
    step("next-line", "›", 1),
    step("next-iteration", "»", LOOP.length),
    play.element,
  );
}

function listing() {
  const lines = [2, 3, ...LOOP].map((line) => {
    const comment = h("span", { class: "note" });
    const run = () => update(line === 2 ? { iteration: 0, line } : { line });
    const item = h(
      "li",
      { class: line > 3 && "inner", testid: `line-${line}`, onclick: line === 3 ? null : run },
      h("span", { class: "note" }, line),
      h("span", { class: "code" }, rich(`routing.lines.${line}`)),
      comment,
    );
    watch(
      () => view.line === line,
      (current) => attr(item, { "aria-current": current ? "step" : null }),
    );
    watch(
      () =>
        line === 7 && (view.whatIf.routingOff ? "off" : iteration() === iterations() - 1 && "last"),
      (special) => fill(comment, rich(`routing.comments.${special || line}`)),
    );
    return item;
  });
  return h("ol", { class: "listing" }, lines);
}

function iterationCount() {
  const { model, setup } = context;
  const choice = select(t("routing.iterations"), (r) => update({ iterations: Number(r) }), {
    testid: "iterations",
  });
  const options = range(setup.limits.iterations).map((k) => [k + 1, k + 1]);
  watch(iterations, (r) => choice.show(options, r));
  const trained =
    !votes.file && h("span", { class: "note" }, t("routing.trained", { r: model.iterations }));
  return h("label", { class: "row" }, t("routing.iterations"), choice.element, trained);
}

/** The keyboard's way to what a click on a chart does. */
function pairPicker() {
  const voter = h("input", { type: "number", min: 0, step: 1, testid: "voter" });
  voter.addEventListener(
    "input",
    () => voter.value && voter.validity.valid && pick([voter.valueAsNumber, null]),
  );
  const output = select(t("routing.output"), (j) => pick([null, Number(j)]), { testid: "output" });
  const element = h(
    "div",
    { class: "row" },
    h("label", { class: "row" }, t("routing.voter"), voter),
    h("label", { class: "row" }, t("routing.output"), output.element),
  );
  /** @param {{inputs: number, voter: number, output: number, names: string[]} | null} reply */
  function show(reply) {
    if (!reply) return;
    voter.max = String(reply.inputs - 1);
    // A slow answer must not overwrite what the user has typed since.
    if (reply.voter === (view.voter ?? reply.voter) || document.activeElement !== voter) {
      voter.value = String(reply.voter);
    }
    output.show(
      reply.names.map((name, j) => [j, name]),
      reply.output,
    );
  }
  return { element, show };
}
