// @ts-check
// The view: all that the user has chosen. view.py defines its fields and their defaults.
// It lives in the browser, so that it outlasts a change of page and a restart of the server.

import { context } from "./context.js";

/**
 * @typedef {{strokes?: number[][][], pixels?: string}} Source
 * @typedef {{routingOff: boolean, untrained: boolean, voters: number[], types: number[],
 *   cells: number[]}} WhatIf
 * @typedef {{rotation: number, x: number, y: number, scale: number, thickness: number}} Change
 *
 * @typedef {object} View
 * @property {string | null} model
 * @property {Source | null} source
 * @property {Source | null} pinned
 * @property {number | null} iterations
 * @property {number | null} iteration
 * @property {number} line
 * @property {number | null} voter
 * @property {number | null} output
 * @property {string} arrangement
 * @property {boolean} showChange
 * @property {string} routingTab
 * @property {WhatIf} whatIf
 * @property {number[]} offsets
 * @property {number[]} named
 * @property {boolean} holdLength
 * @property {string} poseTab
 * @property {number} sweepRange
 * @property {boolean} bySpread
 * @property {number} blend
 * @property {Change} change
 * @property {keyof Change} axis
 * @property {Record<string, number>} knobs
 */

const KEY = "capsule-lab/view/1";

export const view = /** @type {View} */ ({});

/** @type {Set<() => void>} */
const watchers = new Set();
let saving = 0;
/** @type {Partial<View>} */
let setAside = {};

/** Change some fields for a while. Until `giveBack`, saves and links hold their old values.
 * @param {Partial<View>} changes */
export function borrow(changes) {
  const old = Object.entries(view).filter(([name]) => name in changes);
  setAside = { ...Object.fromEntries(old), ...setAside };
  Object.assign(view, changes);
}

export function giveBack() {
  Object.assign(view, setAside);
  setAside = {};
}

/** Steps, selections and sliders at their defaults. They mean nothing for another network. */
export function noChoices() {
  const { iterations, iteration, line, voter, output, whatIf, offsets, named } =
    context.setup.defaults;
  return { iterations, iteration, line, voter, output, whatIf, offsets, named };
}

export const lastingView = () => ({ ...view, ...setAside });

export function restore() {
  if (Object.keys(view).length) return;
  Object.assign(view, context.setup.defaults, JSON.parse(sessionStorage.getItem(KEY) ?? "{}"));
  addEventListener("pagehide", save);
}

function save() {
  sessionStorage.setItem(KEY, JSON.stringify(lastingView()));
}

/** Values are replaced, never changed in place. @param {Partial<View>} [changes] */
export function update(changes = {}) {
  Object.assign(view, changes);
  for (const watcher of [...watchers]) watcher();
  clearTimeout(saving);
  saving = window.setTimeout(save, 200);
}

/**
 * Call `react` now, and again whenever an update changes what `pick` returns.
 * @template T
 * @param {() => T} pick @param {(value: T) => void} react
 */
export function watch(pick, react) {
  /** @type {string | null} */
  let last = null;
  const watcher = () => {
    const value = pick();
    const text = JSON.stringify([value]);
    if (text === last) return;
    last = text;
    react(value);
  };
  watchers.add(watcher);
  context.signal.addEventListener("abort", () => watchers.delete(watcher));
  watcher();
}
