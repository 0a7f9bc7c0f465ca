// @ts-check
// The symbols that the user has taught: adding to them, their file, and keeping them in the browser.

import { Refusal } from "../backends/calls.js";
import { same } from "../maths/same.js";
import { gap } from "../maths/scene/poses.js";
import { boundsOf, moved, rounded } from "../maths/scene/strokes.js";
import { effect } from "../vendor/preact.js";
import { checked, isSymbolName, SYMBOL_LIMITS } from "./view.js";

/**
 * @typedef {import("../maths/scene/reading.js").Taught} Taught
 * @typedef {import("../maths/scene/strokes.js").Stroke} Stroke
 */

const [FORMAT, VERSION] = ["capsule-lab symbols", 1]; // docs/formats.md describes the file
const KEY = "capsule-lab/symbols";
const MAX_FILE_BYTES = 4_000_000;
const [BOX, CLOSEST] = [100, 3]; // an example's longer side, and the least gap between its points

/** A drawing as a symbol with one example. @param {string} typed @param {Stroke[]} strokes
 * @returns {Taught} */
export function symbolOf(typed, strokes) {
  const name = typed.trim().normalize();
  if (!isSymbolName(name)) throw new Refusal({ code: "symbol_name", details: SYMBOL_LIMITS });
  const { centre, extent } = boundsOf(strokes);
  if (!(Math.max(...extent) > 20)) throw new Refusal({ code: "symbol_not_drawn" });
  const scale = BOX / Math.max(...extent);
  const example = rounded(moved(strokes, [-scale * centre[0], -scale * centre[1], scale, 0])).map(
    thinned,
  );
  if (example.flat().length > SYMBOL_LIMITS.points)
    throw new Refusal({ code: "symbol_too_long", details: SYMBOL_LIMITS });
  return { name, examples: [example] };
}

/** @param {Stroke} stroke */
function thinned(stroke) {
  const kept = stroke.slice(0, 1);
  for (const point of stroke) if (gap(point, kept[kept.length - 1]) >= CLOSEST) kept.push(point);
  return kept;
}

/** A name that is known gains the new examples. Past a limit, nothing is added.
 * @param {Taught[]} known @param {Taught[]} added @returns {Taught[]} */
export function merged(known, added) {
  const all = new Map(known.map(({ name, examples }) => [name, examples]));
  for (const { name, examples } of added) {
    const old = all.get(name) ?? [];
    const both = [...old, ...examples.filter((one) => !old.some((other) => same(one, other)))];
    if (both.length > SYMBOL_LIMITS.examples)
      throw new Refusal({ code: "symbol_examples", details: { ...SYMBOL_LIMITS, name } });
    all.set(name, both);
  }
  if (all.size > SYMBOL_LIMITS.symbols)
    throw new Refusal({ code: "symbols_full", details: SYMBOL_LIMITS });
  return Array.from(all, ([name, examples]) => ({ name, examples }));
}

/** @param {Taught[]} symbols */
export const textOf = (symbols) =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, symbols })}\n`;

/** @param {string} text @returns {Taught[]} */
function symbolsIn(text) {
  try {
    const { format, version, symbols } = JSON.parse(text);
    if (format === FORMAT && version > VERSION) throw new Refusal({ code: "newer_symbols" });
    if (format !== FORMAT || version !== VERSION) throw new RangeError("not ours");
    merged([], symbols); // for its refusals, which name the limit
    return checked({ symbols }).symbols ?? [];
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal({ code: "damaged_symbols" });
  }
}

/** Reading a file as text drops its byte order mark. @param {Blob} file */
export async function readSymbols(file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Refusal({ code: "file_too_large", details: { megabytes: MAX_FILE_BYTES / 1e6 } });
  return symbolsIn(await file.text());
}

/** The rest of the view ends with its tab. The symbols stay in the browser, and all tabs share them.
 * @param {import("./store.js").Store} store @param {AbortSignal} [until] */
export function keepSymbols(store, until) {
  let kept = store.view.symbols;
  function load() {
    try {
      kept = symbolsIn(localStorage.getItem(KEY) ?? "");
      store.start({ symbols: kept });
    } catch {} // none yet, or blocked
  }
  load();
  addEventListener("storage", ({ key }) => key === KEY && load(), { signal: until });
  const unwatch = effect(() => {
    if (same(store.view.symbols, kept)) return;
    kept = store.view.symbols;
    try {
      localStorage.setItem(KEY, textOf(kept));
    } catch {} // blocked or full: they last as long as the tab
  });
  until?.addEventListener("abort", unwatch);
}
