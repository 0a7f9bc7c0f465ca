// @ts-check
// What floats over the page. It belongs to the host, so an upload's progress outlasts a change of page.

import { effect, signal } from "../vendor/preact.js";

/**
 * @typedef {{name: string, done?: number, cancel: () => void}} Upload
 * @typedef {ReturnType<typeof createNotices>} Notices
 */

/** @param {import("./store.js").Store} store */
export function createNotices(store) {
  const notice = signal("");
  let shownIn = 0;
  // A notice is about the last thing that the user did, so the next thing takes it away.
  effect(() => {
    if (store.actedIn.value > shownIn) notice.value = "";
  });
  return {
    /** "lost" and "waiting" mean that what is shown may be out of date. */
    connection: signal(/** @type {"open" | "busy" | "lost" | "waiting"} */ ("open")),
    upload: signal(/** @type {Upload | null} */ (null)),
    notice,
    notify(message = "") {
      shownIn = store.gesture();
      notice.value = message;
    },
  };
}
