// @ts-check
// Messages that float over the page, so that nothing moves to make room for them.

import { fill, h } from "../ui/h.js";

/** @typedef {ReturnType<typeof createNotices>} Notices */

/** They belong to the host, so that an upload's progress outlasts a change of page. */
export function createNotices() {
  const places = {
    connection: h("div", { class: "notice", role: "status", testid: "connection" }),
    upload: h("div", { class: "notice", role: "status", testid: "upload" }),
    notice: h("div", { class: "notice", role: "alert", testid: "notice" }),
  };

  /**
   * @param {keyof typeof places} place @param {import("../ui/h.js").Child} [message]
   * @param {{label: string, action?: () => void}} [cross]  A button that closes it.
   */
  function show(place, message, cross) {
    if (!message) return void fill(places[place]);
    const onclick = cross?.action ?? (() => show(place));
    const close = cross && h("button", { class: "quiet", "aria-label": cross.label, onclick }, "✕");
    fill(places[place], h("span", {}, message), close);
  }
  return { element: h("div", { class: "notices" }, Object.values(places)), show };
}
