// @ts-check
// b and c, with a column for each voter and a row for each class.

import { fixed, percent } from "../../maths/format.js";
import { range } from "../../maths/numbers.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { plus } from "../../maths/vectors.js";
import { scaleFor } from "../../ui/colours.js";
import { checkbox, segments } from "../../ui/controls.js";
import { grow, h, row, useLab, useLast, useMemo } from "../../ui/h.js";
import { Heatmap } from "../../ui/heatmap.js";
import { showTooltip } from "../../ui/overlays.js";
import { classTicks } from "../../ui/plot.js";
import { pickPair, sceneOf } from "./subject.js";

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

/** @param {import("./debugger.js").Props} props */
export function Heatmaps({ trace }) {
  const lab = useLab();
  const { view, act, t } = lab;
  const { arrangement, showChange } = view;
  const scene = sceneOf(lab, trace);
  const data = useMemo(
    () => trace && heatmapData(trace, arrangement, showChange),
    [trace, arrangement, showChange],
  );
  const voters = data?.columns.voters ?? [];

  const maps = /** @type {const} */ (["b", "c"]).map((name) => {
    const title = showChange ? `${name}_change` : name;
    const rows = scene && data?.[name].history[scene.step[name]];
    const first = rows?.[voters[0]][0] ?? 0;
    const isFlat = rows && voters.every((i) => Array.from(rows[i]).every((each) => each === first));
    const flat = isFlat ? t("figures.all_equal", { value: fixed(first) }) : undefined;
    const column = voters.indexOf(scene?.i ?? -1);
    /** @type {import("../../ui/heatmap.js").Grid | null} */
    const grid = scene &&
      data && {
        ...{ name: title, columns: data.columns, scale: data[name].scale },
        rows: {
          count: scene.trace.names.length,
          title: "class",
          ticks: classTicks(scene.trace.names),
        },
        value: (n, j) => (rows ? rows[voters[n]][j] : data[name].scale.centre),
        marked: column < 0 ? null : { column, row: scene.j },
        note: rows ? flat : t("figures.not_yet"),
      };
    /** @param {import("../../ui/heatmap.js").Cell} cell */
    function hover({ column, row: j }) {
      const values = { i: voters[column], j: trace?.names[j] };
      const value = rows && fixed(rows[voters[column]][j], 4);
      return value && lab.rich(`figures.hover.${title}`, { ...values, value });
    }
    return h(Heatmap, {
      ...{ grid, testid: `heatmap-${name}` },
      class: scene?.step.line.assigns === name ? "changed" : "",
      point: (cell, event) => showTooltip(lab, cell && hover(cell), event),
      pick: (cell) => pickPair(lab, trace, voters[cell.column], cell.row),
    });
  });

  const { windows, inputs: all = 0 } = useLast(trace) ?? {};
  const hasTypes = (windows?.types ?? 1) > 1;
  /** @type {[string, string][]} */
  const arrangements = [
    ["strongest", t("routing.arrangement.strongest")],
    ["type", t(`routing.arrangement.${hasTypes ? "type" : "all"}`, { all })],
  ];
  if (hasTypes) arrangements.push(["position", t("routing.arrangement.position")]);
  const arrange = (/** @type {string} */ next) => act({ arrangement: next });
  const options = row(
    segments(t("routing.arrangement.label"), arrangements, arrangement, arrange, "arrangement"),
    grow(),
    checkbox(t("routing.show_change"), showChange, (on) => act({ showChange: on }), {
      testid: "show-change",
    }),
  );
  const share = trace && [t("routing.colours"), " ", shareOf(lab, trace, voters)];
  return [options, maps, h("p", { class: "note", testid: "share" }, share)];
}

/** What the voters on show amount to.
 * @param {import("../../state/lab.js").Lab} lab @param {Trace} trace @param {number[]} voters */
function shareOf({ t }, trace, voters) {
  if (voters.length === trace.inputs) return t("routing.crowded");
  const part = trace.share(voters, trace.winner);
  const values = { n: voters.length, all: trace.inputs, name: trace.names[trace.winner] };
  return t(part > 1 ? "routing.all_support" : "routing.share", { ...values, share: percent(part) });
}
