// @ts-check
// Holds a view, tells widgets when it changes, and remembers what each action replaced.

import { checked, defaults, lasting } from "./view.js";

/**
 * @typedef {import("./view.js").View} View
 * @typedef {{view: View, history: Partial<View>[]}} State
 * @typedef {ReturnType<typeof createStore>} Store
 */

const KEY = "capsule-lab/view/2";
const UNDO_DEPTH = 100;
const SAVED_UNDO_DEPTH = 10;

/** Lists and plain objects are compared by their contents, and all else by identity.
 * @param {any} a @param {any} b @returns {boolean} */
export function same(a, b) {
  if (Object.is(a, b)) return true;
  const kind = a?.constructor;
  if (kind !== b?.constructor || (kind !== Object && kind !== Array)) return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => same(a[name], b[name]));
}

/** @param {() => Storage} [storage]  With it, the view outlasts a reload. */
export function createStore(storage) {
  const view = defaults();
  /** @type {State["history"]} */
  let history = [];
  /** The user's own state, while the view is lent to something else. @type {State | null} */
  let own = null;
  /** @type {Set<() => void>} */
  const watchers = new Set();
  let saving = 0;

  /** Run the watchers again. They may depend on answers as well as on the view. */
  function refresh() {
    for (const watcher of [...watchers]) if (watchers.has(watcher)) watcher();
  }

  /** Values are replaced, never changed in place. @param {Partial<View>} changes */
  function update(changes) {
    Object.assign(view, changes);
    refresh();
    if (!storage) return;
    clearTimeout(saving);
    saving = window.setTimeout(save, 200);
  }

  /** As `update`, for whatever would lose work. Undo puts back every field that it names.
   * @param {Partial<View>} changes */
  function commit(changes) {
    const replaced = Object.entries(view).filter(([name]) => name in changes);
    history = [...history.slice(1 - UNDO_DEPTH), Object.fromEntries(replaced)];
    update(changes);
  }

  /** Show something else until `giveBack`. @param {Partial<View>} changes */
  function lend(changes) {
    own ??= { view: { ...view }, history };
    history = [];
    update(changes);
  }

  function giveBack() {
    if (!own) return;
    const [drawn, back] = [history.length && view.source?.strokes?.length && view.source, own];
    // What the user drew meanwhile is one Undo away, and their own digit one more.
    history = back.history.concat(drawn ? [{ source: back.view.source }, { source: drawn }] : []);
    own = null;
    update(back.view);
  }

  function save() {
    /** @param {State} state */
    const brief = (state) => ({
      view: lasting(state.view),
      history: state.history.slice(-SAVED_UNDO_DEPTH).map(lasting),
    });
    // A file does not outlast the page, so neither does the view that was made for it.
    const states = [own, !view.file && { view, history }].flatMap((each) => each || []);
    try {
      storage?.().setItem(KEY, JSON.stringify(states.map(brief)));
    } catch {} // blocked in an embedded frame, or full: the view lasts until a reload
  }

  try {
    /** @type {State[]} */
    const saved = JSON.parse(storage?.().getItem(KEY) ?? "[]").map((/** @type {any} */ state) => ({
      view: { ...view, ...checked(state.view) },
      history: state.history.map(checked),
    }));
    const current = saved.pop();
    [history, own] = [current?.history ?? [], saved[0] ?? null];
    Object.assign(view, current?.view);
  } catch {} // blocked, or not ours: start afresh
  if (storage) addEventListener("pagehide", save);

  return {
    view,
    update,
    commit,
    refresh,
    lend,
    giveBack,
    /** What a link should hold. */
    shareable: () => (view.file && own ? own.view : view),
    canUndo: () => history.length > 0,
    undo: () => update(history.pop() ?? {}),
    /**
     * Call `react` now, and again whenever what `pick` returns has changed.
     * @template T
     * @param {() => T} pick @param {(value: T) => void} react @param {AbortSignal} until
     */
    watch(pick, react, until) {
      /** @type {[T] | null} */
      let last = null;
      const watcher = () => {
        const value = pick();
        if (last && same(last[0], value)) return;
        last = [value];
        react(value);
      };
      if (until.aborted) return;
      watchers.add(watcher);
      until.addEventListener("abort", () => watchers.delete(watcher));
      watcher();
    },
  };
}
