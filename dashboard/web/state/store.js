// @ts-check
// Holds the view. `act` is the one way in which the user changes it, so Undo can take back anything.

import { same } from "../maths/same.js";
import { batch, computed, effect, signal, untracked } from "../vendor/preact.js";
import { checked, defaults, lasting, onlyLook } from "./view.js";

/**
 * @typedef {import("./view.js").View} View
 * @typedef {Partial<View>} Changes
 * @typedef {{view: View, past: Changes[]}} State  `past` holds what each action replaced.
 * @typedef {ReturnType<typeof createStore>} Store
 */

const KEY = "capsule-lab/view/3";
const UNDO_DEPTH = 100;
const SAVED_UNDO_DEPTH = 10;

/**
 * @param {() => Storage} [storage]  With it, the view outlasts a reload.
 * @param {string} [owner]  Frames of one site share a storage, so each embed names itself.
 */
export function createStore(storage, owner = "") {
  const fields = new Map(Object.entries(defaults()).map(([name, value]) => [name, signal(value)]));
  /** Whatever reads a field while it draws is drawn again when that field changes. */
  const view = /** @type {Readonly<View>} */ ({});
  for (const [name, field] of fields)
    Object.defineProperty(view, name, { enumerable: true, get: () => field.value });
  const [past, future] = [0, 1].map(() => signal(/** @type {Changes[]} */ ([])));
  /** Counts the user's gestures, and notes the last one that changed something. */
  let gesture = 1;
  const actedIn = signal(0);
  /** The user's own state, while the view is lent to something else. @type {State | null} */
  let own = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let saving;

  /** Values are replaced, never changed in place. @param {Changes} changes
   * @returns {Changes}  What they replaced. */
  function replace(changes) {
    const replaced = batch(() =>
      Object.entries(changes).flatMap(([name, value]) => {
        const field = fields.get(name);
        const before = field?.peek();
        if (!field || same(before, value)) return [];
        field.value = value;
        return [[name, before]];
      }),
    );
    clearTimeout(saving);
    if (storage) saving = setTimeout(save, 200);
    return Object.fromEntries(replaced);
  }

  /** All that one gesture changes, such as a drag or a press of Play, is undone at once.
   * @param {Changes} changes */
  const act = (changes) =>
    batch(() => {
      const [replaced, earlier] = [replace(changes), past.peek()];
      if (!Object.keys(replaced).length) return;
      const last = earlier.at(-1);
      const joins = last && (actedIn.peek() === gesture || (onlyLook(last) && onlyLook(replaced)));
      past.value = joins
        ? earlier.with(-1, { ...replaced, ...last })
        : [...earlier.slice(1 - UNDO_DEPTH), replaced];
      if (future.peek().length) future.value = [];
      actedIn.value = gesture;
    });

  /** A drawing that came by link has no past, but it still has strokes. */
  const previous = computed(() => {
    const strokes = view.source?.strokes;
    return past.value.at(-1) ?? (strokes?.length && { source: { strokes: strokes.slice(0, -1) } });
  });

  /** @param {Changes | undefined | 0} changes @param {typeof past} from @param {typeof past} to */
  const travel = (changes, from, to) =>
    batch(() => {
      if (!changes) return;
      from.value = from.value.slice(0, -1);
      to.value = [...to.value, replace(changes)];
      actedIn.value = gesture++;
    });

  /** @param {Changes} changes @param {Changes[]} history */
  const restore = (changes, history) =>
    batch(() => {
      replace(changes);
      [past.value, future.value] = [history, []];
      gesture++;
    });

  function save() {
    /** @param {State} state */
    const brief = (state) => ({
      view: lasting(state.view),
      past: state.past.slice(-SAVED_UNDO_DEPTH).map(lasting),
    });
    // A file does not outlast the page, so neither does the view that was made for it.
    const states = [own, !view.file && { view, past: past.value }].flatMap((each) => each || []);
    try {
      storage?.().setItem(KEY + owner, JSON.stringify(states.map(brief)));
    } catch {} // blocked in an embedded frame, or full: the view lasts until a reload
  }

  let wasSaved = false;
  try {
    /** @type {State[]} */
    const saved = JSON.parse(storage?.().getItem(KEY + owner) ?? "[]").map(
      (/** @type {any} */ state) => ({
        view: { ...defaults(), ...checked(state.view) },
        past: state.past.map(checked),
      }),
    );
    const current = saved.pop();
    if (current) restore(current.view, current.past);
    [own, wasSaved] = [saved[0] ?? null, Boolean(current)];
  } catch {} // blocked, or not ours: start afresh

  return {
    view,
    act,
    save,
    wasSaved,
    actedIn,
    gesture: () => gesture,
    /** The host says when the user starts to do something else. */
    beginGesture: () => void gesture++,
    canUndo: computed(() => Boolean(previous.value)),
    canRedo: computed(() => future.value.length > 0),
    undo: () => travel(previous.value, past, future),
    redo: () => travel(future.value.at(-1), future, past),
    /** A host's change, where Undo has nothing to go back to. @param {Changes} changes */
    start: (changes) => restore(changes, past.peek()),
    /** Show something else, such as a file, until `giveBack`. @param {Changes} changes */
    lend(changes) {
      own ??= untracked(() => ({ view: { ...view }, past: past.value }));
      restore(changes, []);
    },
    giveBack() {
      if (!own) return;
      const [drawn, back] = [past.value.length && view.source?.strokes?.length && view.source, own];
      own = null;
      // What the user drew meanwhile is one Undo away, and their own digit one more.
      const drawings = drawn ? [{ source: back.view.source }, { source: drawn }] : [];
      restore(back.view, [...back.past, ...drawings]);
    },
    /** A page lays itself out for one model or one file, so its host must open it anew for another.
     * @param {() => void} reopen @param {AbortSignal} until */
    onNewSubject(reopen, until) {
      const { model, file } = view;
      const unwatch = effect(() => {
        if (view.model !== model || view.file !== file) untracked(reopen);
      });
      until.addEventListener("abort", unwatch);
    },
    /** What a link should hold. */
    shareable: () => (view.file && own ? own.view : view),
  };
}
