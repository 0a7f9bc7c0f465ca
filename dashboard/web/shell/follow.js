// @ts-check
// Keeping a widget in step with the view.

import { ask, Refusal } from "./channel.js";
import { context } from "./context.js";
import { notify } from "./notices.js";
import { watch } from "./store.js";
import { explain } from "./text.js";

/**
 * Ask again whenever `request()` changes. One request is in flight, and the latest wins.
 * A request of null, or a digit with no ink, is shown as null.
 *
 * @param {string} kind
 * @param {() => object | null} request
 * @param {(reply: any) => unknown} show
 * @param {{settle?: number, via?: typeof ask}} [options]  `settle`: milliseconds of quiet first.
 */
export function follow(kind, request, show, { settle = 0, via = ask } = {}) {
  const { signal, root } = context;
  /** @type {object | null} */
  let wanted = null;
  let busy = false;
  let emptied = 0;
  let timer = 0;

  async function catchUp() {
    let asked = null;
    while (wanted && wanted !== asked && !signal.aborted) {
      asked = wanted;
      const since = emptied;
      const reply = await via(kind, asked).catch((error) => refused(error, signal));
      // An answer from before the canvas was cleared must not bring the digit back.
      if (since === emptied && !signal.aborted) await show(reply);
    }
  }

  /**
   * These counts tell assistive technology, the tests and the benchmarks when the page is at rest.
   * @param {"pending" | "settling"} name @param {number} change
   */
  function count(name, change) {
    root.dataset[name] = String(Number(root.dataset[name] ?? 0) + change);
    const { pending = 0, settling = 0 } = root.dataset;
    root.setAttribute("aria-busy", String(Number(pending) + Number(settling) > 0));
  }

  async function start() {
    if (busy) return;
    busy = true;
    count("pending", 1);
    try {
      await catchUp();
    } finally {
      busy = false;
      count("pending", -1);
    }
  }

  function startOnceSettled() {
    if (timer) clearTimeout(timer);
    else count("settling", 1);
    timer = window.setTimeout(() => {
      timer = 0;
      start();
      count("settling", -1);
    }, settle);
  }

  watch(request, (next) => {
    wanted = next;
    if (!next) {
      emptied++;
      show(null);
    } else if (settle) startOnceSettled();
    else start();
  });
}

/** @param {unknown} error @param {AbortSignal} page */
function refused(error, page) {
  if (!(error instanceof Refusal)) throw error;
  if (error.code !== "no_ink" && !page.aborted) notify(explain(error));
  return null;
}
