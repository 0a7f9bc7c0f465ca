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
    busy = true;
    let asked = null;
    while (wanted && wanted !== asked && !signal.aborted) {
      asked = wanted;
      const since = emptied;
      const reply = await via(kind, asked).catch(refused);
      // An answer from before the canvas was cleared must not bring the digit back.
      if (since === emptied && !signal.aborted) await show(reply);
    }
    busy = false;
  }

  // The count of unfinished work tells assistive technology, and tests, when the page is at rest.
  /** @param {number} change */
  function count(change) {
    const pending = Number(root.dataset.pending ?? 0) + change;
    root.dataset.pending = String(pending);
    root.setAttribute("aria-busy", String(pending > 0));
  }

  async function start() {
    timer = 0;
    try {
      if (!busy) await catchUp();
    } finally {
      count(-1);
    }
  }

  watch(request, (next) => {
    wanted = next;
    if (!next) {
      emptied++;
      show(null);
      return;
    }
    if (timer) clearTimeout(timer);
    else count(1);
    if (settle) timer = window.setTimeout(start, settle);
    else start();
  });
}

/** @param {unknown} error */
function refused(error) {
  if (!(error instanceof Refusal)) throw error;
  if (error.code !== "no_ink") notify(explain(error));
  return null;
}
