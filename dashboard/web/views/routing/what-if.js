// @ts-check
// Taking things away from the network. What is taken applies to the whole page.

import { pinButtons } from "../pad/pin.js";
import { range } from "../../maths/numbers.js";
import { attr, fill, h } from "../../ui/h.js";
import { follow } from "../../state/follow.js";
import { fixed } from "../../maths/format.js";
import { same } from "../../maths/same.js";
import { defaults, MAX_SILENCED } from "../../state/view.js";
import { button, checkbox } from "../../ui/controls.js";
import { paint, picture } from "../../ui/picture.js";
import { group, rectangle } from "../../ui/marks.js";
import { classTicks, plot } from "../../ui/plot.js";
import { captionOf, changesOf } from "./subject.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../maths/trace.js").Trace} Trace
 * @typedef {import("./subject.js").Subject} Subject
 * @typedef {"voters" | "types" | "cells"} Group
 * @typedef {{name: "as_is" | "changed" | "pinned", trace: Trace, k: number}} Case
 */

const NOTHING = defaults().whatIf;
const STRONGEST = 10;

/** @param {Lab} lab @param {Partial<typeof NOTHING>} changes */
const suppose = ({ store }, changes) =>
  store.update({ whatIf: { ...store.view.whatIf, ...changes } });

/** @param {Lab} lab @param {Group} name @param {number} index */
function flip(lab, name, index) {
  const now = lab.store.view.whatIf[name];
  suppose(lab, {
    [name]: now.includes(index) ? now.filter((each) => each !== index) : [...now, index],
  });
}

/** Stays in view on every tab, so that nobody takes a changed network for the real one.
 * @param {Lab} lab @param {Subject} subject */
export function whatIfBanner(lab, subject) {
  const { view, watch, commit } = lab.store;
  const { t } = lab.text;
  const text = h("span", { class: "grow" });
  const restore = button(t("routing.what_if.restore"), () => commit({ whatIf: NOTHING }), {
    testid: "restore",
  });
  const element = h("div", { class: "row banner", testid: "what-if-banner" }, text, restore);
  watch(
    () => ({ whatIf: view.whatIf, trace: subject.trace() }),
    ({ whatIf, trace }) => {
      const chosen = Object.entries(whatIf).flatMap(([name, value]) => {
        const n = Array.isArray(value) ? value.length : Number(value);
        return n ? [t(`routing.what_if.active.${name}`, { n })] : [];
      });
      // A file may have been changed before it was saved.
      const active = chosen.length || !trace ? chosen : changesOf(lab, trace);
      element.hidden = !active.length;
      restore.hidden = !chosen.length;
      fill(text, active.join(" · "));
    },
  );
  return element;
}

/** @type {import("./subject.js").Tab} */
export function whatIfTab(lab, subject, isOpen) {
  const { view, watch } = lab.store;
  const { t, rich } = lab.text;
  const lengths = plot(lab, "what-if-lengths");
  const outcomes = h("div", { class: "outcomes" });

  const isChanged = () => !same(view.whatIf, NOTHING);
  const unchanged = follow(
    lab,
    () => {
      const asked = isOpen() && isChanged() ? subject.request() : null;
      return asked && { ...asked, whatIf: NOTHING };
    },
    subject.ask,
  );
  const pinned = follow(
    lab,
    () =>
      isOpen() && view.pinned && !view.file
        ? { source: view.pinned, iterations: view.iterations }
        : null,
    lab.backend.trace,
  );

  const strongest = () => {
    const trace = subject.trace();
    return (
      trace?.strongest.filter((i) => !trace.changes.silenced.includes(i)).slice(0, STRONGEST) ?? []
    );
  };
  /** @param {(number | undefined)[]} more */
  const silence = (more) =>
    suppose(lab, {
      voters: [...new Set([...view.whatIf.voters, ...more.flatMap((i) => i ?? [])])].slice(
        0,
        MAX_SILENCED,
      ),
    });
  const one = button("", () => silence([subject.scene()?.i]), { testid: "silence-voter" });
  const many = button("", () => silence(strongest()), { testid: "silence-strongest" });

  watch(
    () => isOpen() && { now: subject.scene(), before: unchanged(), other: pinned() },
    (open) => {
      if (!open) return;
      const { now, before, other } = open;
      const traces = {
        as_is: isChanged() ? before : now?.trace,
        changed: isChanged() && now?.trace,
        pinned: now && other,
      };
      // Until the debugger has reached an output, these show where each case ends.
      const k = now && now.step.v >= 0 ? now.step.v : Infinity;
      const cases = /** @type {Case[]} */ (
        Object.entries(traces).flatMap(([name, trace]) =>
          trace ? [{ name, trace, k: Math.min(k, trace.last) }] : [],
        )
      );
      fill(one, t("routing.what_if.voter", { i: now?.i ?? "–" }));
      fill(many, t("routing.what_if.strongest", { n: now ? strongest().length : "–" }));
      fill(
        outcomes,
        cases.map((each) => outcome(lab, each)),
      );
      lengths.show(
        now && cases.length
          ? { ...compared(lab, cases, subject), caption: captionOf(lab, now) }
          : null,
      );
    },
  );

  const restorers = h("div", { class: "row restorers", testid: "silenced-voters" });
  watch(
    () => view.whatIf.voters,
    (voters) => {
      const restorer = (/** @type {number} */ i) =>
        button(`${i} ✕`, () => flip(lab, "voters", i), {
          "aria-label": t("routing.what_if.restore_voter", { i }),
          testid: `restore-${i}`,
        });
      fill(restorers, voters.map(restorer));
    },
  );
  /** @param {"routingOff" | "untrained"} name */
  const option = (name) =>
    checkbox(
      lab,
      rich(`routing.what_if.${name}`),
      () => view.whatIf[name],
      (on) => suppose(lab, { [name]: on }),
      { testid: name },
    );
  const isOurs = !view.file && !lab.model.isOwn;
  const controls = h(
    "div",
    { class: "stack" },
    h("div", { class: "options" }, option("routingOff"), isOurs && option("untrained")),
    h("h3", {}, t("routing.what_if.voters")),
    h("div", { class: "row" }, one, many),
    restorers,
    !view.file && [
      isOurs && silencers(lab, subject),
      h("h3", {}, t("routing.what_if.compare")),
      pinButtons(lab),
    ],
  );
  return h(
    "div",
    { class: "halves what-if" },
    controls,
    h("div", { class: "stack" }, outcomes, lengths.element),
  );
}

/** A switch for each place on the image, and for each capsule type. @param {Lab} lab @param {Subject} subject */
function silencers(lab, subject) {
  const { t } = lab.text;
  const { grid, types, size: side, stride } = lab.model.windows;
  /** @param {Group} name @param {number} index @param {string} label @param {string} text */
  function toggle(name, index, label, text) {
    const control = button(text, () => flip(lab, name, index), {
      "aria-label": label,
      title: label,
      testid: `${name}-${index}`,
    });
    lab.store.watch(
      () => lab.store.view.whatIf[name].includes(index),
      (off) => attr(control, { "aria-pressed": off }),
    );
    return control;
  }
  const cells = range(grid ** 2).map((cell) =>
    toggle(
      "cells",
      cell,
      t("routing.what_if.cell", { row: Math.floor(cell / grid), column: cell % grid }),
      "",
    ),
  );
  // Each button sits on the middle of its capsules' window, so the image is cut to those middles.
  const shown = stride * grid;
  const backdrop = attr(picture(""), {
    style: `width:${(100 * lab.model.size) / shown}%;margin:${(-50 * (side - stride)) / shown}%`,
  });
  lab.store.watch(subject.trace, (trace) => paint(backdrop, trace?.image));
  return h(
    "div",
    { class: "silencers" },
    h("h3", {}, t("routing.what_if.region")),
    h("h3", {}, t("routing.what_if.types")),
    h("div", { class: "region", style: `--grid:${grid}` }, backdrop, h("div", {}, cells)),
    h(
      "div",
      { class: "types" },
      range(types).map((type) =>
        toggle("types", type, t("routing.what_if.type", { type }), `${type}`),
      ),
    ),
  );
}

/** @param {Lab} lab @param {Case} which */
function outcome({ text: { t, rich } }, { name, trace, k }) {
  const [winner] = trace.ranked(k);
  const coupling = trace.voters.reduce((most, i) => Math.max(most, ...trace.c[k][i]), 0);
  const values = {
    name: trace.names[winner],
    length: fixed(trace.lengths[k][winner]),
    coupling: fixed(coupling),
  };
  return h(
    "div",
    { testid: `outcome-${name}` },
    trace.image && picture("", trace.image),
    h("h3", {}, t(`figures.scenes.${name}`)),
    h("p", { class: "note" }, rich("routing.what_if.outcome", values)),
  );
}

/** @param {Lab} lab @param {Case[]} cases @param {Subject} subject @returns {import("../../ui/plot.js").Plot} */
function compared(lab, cases, subject) {
  const { muted, accent, positive } = lab.colours;
  const colours = { as_is: muted, changed: accent, pinned: positive };
  const [{ names }, width] = [cases[0].trace, 0.8 / cases.length];
  return {
    name: "compared",
    values: { k: cases[0].k + 1 },
    x: { title: "class", range: [-0.5, names.length - 0.5], ticks: classTicks(names) },
    y: { title: "length", range: [0, 1] },
    legend: cases.map(({ name }) => [colours[name], lab.text.t(`figures.scenes.${name}`)]),
    draw: ({ x, y }) =>
      cases.map(({ name, trace, k }, n) => {
        const [ys, start] = [trace.lengths[k], n * width - 0.4];
        const bars = ys.map((length, j) =>
          rectangle([x(j + start), y(0)], [x(j + start + width), y(length)], {
            fill: colours[name],
          }),
        );
        const hover = (/** @type {number} */ j) =>
          lab.text.rich("figures.hover.length", { j: names[j], value: fixed(ys[j], 4) });
        return group(
          lab,
          { xs: range(ys.length), ys, hover, pick: (j) => subject.pick(null, j) },
          bars,
        );
      }),
  };
}
