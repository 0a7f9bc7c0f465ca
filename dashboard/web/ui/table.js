// @ts-check
// The one table of numbers.

import { h } from "./h.js";

/**
 * @typedef {import("./h.js").Children} Children
 * @typedef {{name: Children, cells: Children[], class?: string | false, testid?: string}} Row
 */

/**
 * @param {Children[]} head  Its first entry stands above the rows' names.
 * @param {(Row | false | null | undefined)[]} rows
 * @param {import("./h.js").Attributes & {chosen?: number}} [attributes]  `chosen` marks a column.
 */
export function numberTable(head, rows, { chosen = -2, class: kind = "", ...attributes } = {}) {
  /** @param {string} tag @param {Children[]} cells @param {number} marked */
  const cellsOf = (tag, cells, marked) =>
    cells.map((cell, n) => h(tag, { class: n === marked && "chosen" }, cell));
  const body = rows.map((row) => {
    if (!row) return null;
    const { name, cells, ...look } = row;
    return h("tr", look, h("th", {}, name), cellsOf("td", cells, chosen));
  });
  const top = head.length > 0 && h("tr", {}, cellsOf("th", head, chosen + 1));
  return h("table", { class: `numbers ${kind}`, ...attributes }, h("tbody", {}, top, body));
}
