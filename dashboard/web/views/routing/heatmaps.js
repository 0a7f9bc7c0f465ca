// @ts-check
// b and c, with a column for each voter and a row for each output.

import { fixed, percent } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { addsUp } from "../../maths/support.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { plus } from "../../maths/vectors.js";
import { scaleFor } from "../../ui/colours.js";
import { checkbox, folded, segments } from "../../ui/controls.js";
import { grow, h, row, useLab, useLast, useMemo } from "../../ui/h.js";
import { Heatmap } from "../../ui/heatmap.js";
import { showTooltip } from "../../ui/overlays.js";
import { classTicks } from "../../ui/plot.js";
import { isPreview, outputKind, pickPair, sceneOf } from "./subject.js";

/** @typedef {import("../../maths/trace.js").Trace} Trace */

const TICKS = 8;

/** The voters in the order of their columns, and that axis. @param {Trace} trace @param {string} arrangement */
export function columnsOf({ strongest, voters, windows }, arrangement) {
  /** @type {(name: string, order: number[], groups: number, label: (n: number) => unknown) =>
   *   import("../../ui/heatmap.js").Side & {voters: number[]}} */
  const axis = (name, order, groups, label) => ({
    voters: order,
    count: order.length,
    title: `voters_${name}`,
    ticks: range(groups).flatMap((n) =>
      n % Math.ceil(groups / TICKS) ? [] : [[(n * order.length) / groups, `${label(n)}`]],
    ),
  });
  if (
    arrangement === "strongest" ||
    voters.length < (windows ? windows.types * windows.grid ** 2 : 0)
  ) {
    const shown = strongest.slice(0, SHOWN_VOTERS);
    return axis("strongest", shown, shown.length, (n) => n + 1);
  }
  if (!windows || (arrangement === "type" && windows.types === 1))
    return axis("all", voters, voters.length, String);
  const { types, grid } = windows;
  if (arrangement === "type") return axis("type", voters, types, String);
  const byCell = voters.map((n) => (n % types) * grid ** 2 + Math.floor(n / types));
  return axis("position", byCell, grid ** 2, (cell) => [Math.floor(cell / grid), cell % grid]);
}

/** What each assignment added to the one before it. The first has nothing to differ from.
 * @param {Trace["b"]} history */
const changes = (history) =>
  history.map((rows, n) => rows.map((row, i) => plus(row, history[Math.max(n - 1, 0)][i], -1)));

/** All that stays fixed while stepping. @param {Trace} trace @param {string} arrangement @param {boolean} showChange */
export function heatmapData(trace, arrangement, showChange) {
  /** @param {Trace["b"]} values @param {number} centre */
  function quantity(values, centre) {
    const history = showChange ? changes(values) : values;
    return { history, scale: scaleFor(history.flat(), showChange ? 0 : centre) };
  }
  const [b, c] = [quantity(trace.logits, 0), quantity(trace.c, 1 / trace.names.length)];
  return { columns: columnsOf(trace, arrangement), b, c };
}

/** @param {import("./subject.js").Props} props */
export function Heatmaps({ trace }) {
  const lab = useLab();
  const { arrangement, showChange } = lab.view;
  const [scene, isEnd] = [sceneOf(lab, trace), isPreview(lab)];
  const data = useMemo(
    () => trace && heatmapData(trace, arrangement, showChange && !isEnd),
    [trace, arrangement, showChange && !isEnd],
  );
  /** @type {("b" | "c")[]} */
  const shown = isEnd ? ["c"] : ["b", "c"];
  const maps = shown.map((name) =>
    h(VoterMap, {
      ...{ trace, key: name, columns: data?.columns, scale: data?.[name].scale },
      name: isEnd ? "c_end" : showChange ? `${name}_change` : name,
      rows: scene && data?.[name].history[isEnd ? scene.trace.last : scene.step[name]],
      isChanged: scene?.step.line.assigns === name,
      testid: `heatmap-${name}`,
    }),
  );
  const share = trace && data && !isEnd && shareOf(lab, trace, data.columns.voters);
  const foot = h("p", { class: "note", testid: "share" }, lab.t("routing.colours"), " ", share);
  return [maps, foot, !isEnd && h(Options, { trace })];
}

/** `rows` are by voter. There are none before the debugger has computed them.
 * @param {import("./subject.js").Props & {name: string, columns?: ReturnType<typeof columnsOf>,
 *   rows?: Trace["b"][number] | null, scale?: import("../../ui/colours.js").Scale, isChanged?: boolean,
 *   testid: string}} props */
function VoterMap({ trace, name, columns, rows, scale, isChanged, testid }) {
  const lab = useLab();
  const [scene, voters] = [sceneOf(lab, trace), columns?.voters ?? []];
  const first = rows?.[voters[0]][0] ?? 0;
  const isFlat = rows && voters.every((i) => Array.from(rows[i]).every((each) => each === first));
  const flat = isFlat ? lab.t("figures.all_equal", { value: fixed(first) }) : undefined;
  const column = voters.indexOf(scene?.i ?? -1);
  /** @type {import("../../ui/heatmap.js").Grid | null | undefined} */
  const grid = trace &&
    columns &&
    scale && {
      ...{ name, columns, scale },
      rows: { count: trace.names.length, title: outputKind(trace), ticks: classTicks(trace.names) },
      value: (n, j) => (rows ? rows[voters[n]][j] : scale.centre),
      marked: scene && column >= 0 ? { column, row: scene.j } : null,
      note: rows ? flat : lab.t("figures.not_yet"),
    };
  /** @param {import("../../ui/heatmap.js").Cell} cell */
  function hover({ column, row: j }) {
    const values = { i: trace?.voterName(voters[column]), j: trace?.names[j] };
    const value = rows && fixed(rows[voters[column]][j], 4);
    return value && lab.rich(`figures.hover.${name.replace("_end", "")}`, { ...values, value });
  }
  return h(Heatmap, {
    ...{ grid, testid, class: isChanged ? "changed" : "" },
    point: (cell, event) => showTooltip(lab, cell && hover(cell), event),
    pick: (cell) => pickPair(lab, trace, voters[cell.column], cell.row),
  });
}

/** @param {import("./subject.js").Props} props */
function Options({ trace }) {
  const { view, act, t } = useLab();
  const { windows, inputs: all = 0 } = useLast(trace) ?? {};
  const hasTypes = (windows?.types ?? 1) > 1;
  /** @type {[string, string][]} */
  const choices = [
    ["strongest", t("routing.arrangement.strongest")],
    ["type", t(`routing.arrangement.${hasTypes ? "type" : "all"}`, { all })],
  ];
  if (hasTypes) choices.push(["position", t("routing.arrangement.position")]);
  const arrange = (/** @type {string} */ arrangement) => act({ arrangement });
  const options = row(
    segments(t("routing.arrangement.label"), choices, view.arrangement, arrange, "arrangement"),
    grow(),
    checkbox(t("routing.show_change"), view.showChange, (showChange) => act({ showChange }), {
      testid: "show-change",
    }),
  );
  const title = h("span", { testid: "map-options" }, t("routing.map_options"));
  return h("div", { class: "unsaved" }, folded(title, options));
}

/** What the voters on show amount to.
 * @param {import("../../state/lab.js").Lab} lab @param {Trace} trace @param {number[]} voters */
function shareOf({ t }, trace, voters) {
  if (voters.length === trace.inputs) return voters.length > SHOWN_VOTERS && t("routing.crowded");
  if (trace.rule.measure !== "dot" || !addsUp(trace, trace.last, trace.winner)) return null;
  const part = trace.share(voters, trace.winner);
  const values = { n: voters.length, all: trace.inputs, name: trace.names[trace.winner] };
  return t(part > 1 ? "routing.all_support" : "routing.share", { ...values, share: percent(part) });
}
