// @ts-check
// b and c, with a column for each voter and a row for each class.

import { range } from "../../maths/numbers.js";
import { fill, h } from "../../ui/h.js";
import { fixed, percent } from "../../maths/format.js";
import { SHOWN_VOTERS } from "../../maths/trace.js";
import { plus } from "../../maths/vectors.js";
import { scaleFor } from "../../ui/colours.js";
import { checkbox, segments } from "../../ui/controls.js";
import { heatmap } from "../../ui/heatmap.js";
import { classTicks } from "../../ui/plot.js";
import { captionOf } from "./subject.js";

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

/** @param {import("../../state/lab.js").Lab} lab @param {import("./subject.js").Subject} subject */
export function heatmaps(lab, subject) {
  const { view, update, watch } = lab.store;
  const { t, rich } = lab.text;
  const share = h("p", { class: "note", testid: "share" });
  /** @type {ReturnType<typeof heatmapData> | null} */
  let data = null;
  const titleOf = (/** @type {string} */ name) => (view.showChange ? `${name}_change` : name);

  const figures = /** @type {const} */ (["b", "c"]).map((name) => ({
    name,
    ...heatmap(lab, `heatmap-${name}`, {
      point(cell, { clientX, clientY }) {
        const now = subject.scene();
        if (!cell || !now || !data || now.step[name] < 0) return lab.tooltip.hide();
        const i = data.columns.voters[cell.column];
        const value = fixed(data[name].history[now.step[name]][i][cell.row], 4);
        lab.tooltip.show(
          clientX,
          clientY,
          rich(`figures.hover.${titleOf(name)}`, { i, j: now.trace.names[cell.row], value }),
        );
      },
      pick: ({ column, row }) => subject.pick(data?.columns.voters[column] ?? null, row),
    }),
  }));

  const all = h("span");
  watch(
    () => /** @type {const} */ ([subject.trace(), view.arrangement, view.showChange]),
    ([trace, arrangement, showChange]) => {
      data = trace && heatmapData(trace, arrangement, showChange);
      if (!trace || !data) return;
      const { voters } = data.columns;
      const part = trace.share(voters, trace.winner);
      const values = {
        n: voters.length,
        all: trace.inputs,
        share: percent(part),
        name: trace.names[trace.winner],
      };
      const some = t(part > 1 ? "routing.all_support" : "routing.share", values);
      fill(
        share,
        t("routing.colours"),
        " ",
        voters.length < trace.inputs ? some : t("routing.crowded"),
      );
      fill(
        all,
        t(`routing.arrangement.${(trace.windows?.types ?? 1) > 1 ? "type" : "all"}`, {
          all: trace.inputs,
        }),
      );
      options.classList.toggle("placeless", (trace.windows?.types ?? 1) === 1);
    },
  );

  watch(
    () => /** @type {const} */ ([subject.scene(), view.arrangement, view.showChange]),
    ([now]) => {
      for (const { name, element, show } of figures) {
        element.classList.toggle("changed", now?.step.line.assigns === name);
        if (!now || !data) {
          show(null);
          continue;
        }
        const { columns, [name]: quantity } = data;
        const rows = quantity.history[now.step[name]];
        const first = rows?.[columns.voters[0]][0];
        const isFlat =
          rows &&
          columns.voters.every((i) => Array.from(rows[i]).every((value) => value === first));
        const column = columns.voters.indexOf(now.i);
        show({
          name: titleOf(name),
          caption: captionOf(lab, now),
          columns,
          rows: {
            count: now.trace.names.length,
            title: "class",
            ticks: classTicks(now.trace.names),
          },
          value: (column, j) => (rows ? rows[columns.voters[column]][j] : quantity.scale.centre),
          scale: quantity.scale,
          marked: column < 0 ? null : { column, row: now.j },
          note: rows
            ? isFlat
              ? t("figures.all_equal", { value: fixed(first) })
              : undefined
            : t("figures.not_yet"),
        });
      }
    },
  );

  const options = h(
    "div",
    { class: "row" },
    segments(
      lab,
      t("routing.arrangement.label"),
      [
        ["strongest", t("routing.arrangement.strongest")],
        ["type", all],
        ["position", t("routing.arrangement.position")],
      ],
      () => view.arrangement,
      (arrangement) => update({ arrangement }),
      "arrangement",
    ),
    h("span", { class: "grow" }),
    checkbox(
      lab,
      t("routing.show_change"),
      () => view.showChange,
      (showChange) => update({ showChange }),
      { testid: "show-change" },
    ),
  );
  const element = h(
    "section",
    { class: "card maps", "data-panel": "maps" },
    options,
    figures.map((figure) => figure.element),
    share,
  );
  return { element, figures };
}
