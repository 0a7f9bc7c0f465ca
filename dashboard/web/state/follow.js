// @ts-check
// Keeping a widget in step with the view.

import { Refusal } from "../backends/calls.js";

/**
 * Ask again whenever `request()` changes. One request is in flight, and the latest wins.
 * A request of null, or a digit with no ink, is shown as null.
 *
 * @template Request, Reply
 * @param {import("./lab.js").Lab} lab
 * @param {() => Request | null} request
 * @param {(request: Request) => Promise<Reply>} ask
 * @param {(reply: Reply | null) => unknown} [show]
 * @param {{settle?: number}} [options]  `settle`: milliseconds of quiet first.
 * @returns {() => Reply | null}  The latest reply. Watchers of the view may depend on it.
 */
export function follow(lab, request, ask, show, { settle = 0 } = {}) {
  const { signal, root, store } = lab;
  /** @type {Request | null} */
  let wanted = null;
  /** @type {Reply | null} */
  let latest = null;
  let busy = false;
  let emptied = 0;
  let timer = 0;

  /** @param {Reply | null} reply */
  function accept(reply) {
    latest = reply;
    const shown = show?.(reply);
    store.refresh();
    return shown;
  }

  /** @param {unknown} error */
  function refused(error) {
    if (!signal.aborted && !(error instanceof Refusal && error.code === "no_ink"))
      lab.report(error);
    return null;
  }

  async function catchUp() {
    let asked = null;
    while (wanted && wanted !== asked && !signal.aborted) {
      asked = wanted;
      const since = emptied;
      const reply = await ask(asked).catch(refused);
      // An answer from before the canvas was cleared must not bring the digit back.
      if (since === emptied && !signal.aborted) await accept(reply);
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

  store.watch(request, (next) => {
    wanted = next;
    if (!next) {
      emptied++;
      accept(null);
    } else if (settle) startOnceSettled();
    else start();
  });
  return () => latest;
}
