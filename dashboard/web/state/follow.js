// @ts-check
// Keeping an answer in step with the view.

import { Refusal } from "../backends/calls.js";
import { same } from "../maths/same.js";
import { effect, untracked } from "../vendor/preact.js";

/**
 * Ask again whenever `request()` changes. One request is in flight, the latest wins, and at most
 * one reply is shown in a frame. A request of null, or a digit with no ink, is shown as null.
 *
 * @template Request, Reply
 * @param {Pick<import("./lab.js").Lab, "report" | "count">} lab
 * @param {() => Request | null} request
 * @param {(request: Request) => Promise<Reply>} ask
 * @param {(reply: Reply | null) => void} show
 * @param {number} [settle]  Milliseconds of quiet to wait for first.
 * @returns {() => void}  Stops following.
 */
export function follow({ report, count }, request, ask, show, settle = 0) {
  /** @type {Request | null} */
  let wanted = null;
  let [isBusy, isStopped, emptied, timer] = [false, false, 0, 0];
  /** The frame that is still to paint the last reply. @type {Promise<unknown> | null} */
  let frame = null;
  /** @type {(() => void) | null} */
  let showNewest = null;

  /** @param {unknown} error */
  function refused(error) {
    if (!isStopped && !(error instanceof Refusal && error.code === "no_ink")) report(error);
    return null;
  }

  /** @param {Reply | null} reply @param {number} since */
  async function accept(reply, since) {
    // An answer from before the canvas was cleared must not bring the digit back.
    showNewest = () => since === emptied && !isStopped && show(reply);
    count("pending", 1);
    if (frame && !document.hidden) await frame;
    showNewest?.();
    showNewest = null;
    frame ??= new Promise(requestAnimationFrame).then(() => {
      frame = null;
    });
    await null; // by when the views have drawn it, and asked for whatever follows from it
    count("pending", -1);
  }

  async function catchUp() {
    if (isBusy) return;
    isBusy = true;
    count("pending", 1);
    try {
      await null; // for the rest of this change, which may close the page
      for (let asked = null; wanted && wanted !== asked && !isStopped; ) {
        asked = wanted;
        const since = emptied;
        accept(await ask(asked).catch(refused), since);
      }
    } finally {
      isBusy = false;
      count("pending", -1);
    }
  }

  function catchUpOnceSettled() {
    if (timer) clearTimeout(timer);
    else count("settling", 1);
    timer = window.setTimeout(() => {
      timer = 0;
      catchUp();
      count("settling", -1);
    }, settle);
  }

  const unwatch = effect(() => {
    const next = request();
    if (same(next, wanted)) return;
    wanted = next;
    untracked(() => {
      if (next) return settle ? catchUpOnceSettled() : catchUp();
      emptied++;
      show(null);
    });
  });
  return () => {
    isStopped = true;
    unwatch();
  };
}
