// @ts-check
// Going to another page.

import { h } from "./h.js";

/**
 * A real link, which opens in a new tab too. A host with no other pages shows none.
 * @param {import("../state/lab.js").Lab} lab @param {string} page
 * @param {import("./h.js").Attributes & {carrying?: Partial<import("../state/view.js").View>,
 *   leave?: () => void}} attributes
 *   `carrying` is how the view changes on the way, unless it is `leave` that changes it.
 * @param {...import("./h.js").Child} children
 */
export function pageLink(
  { site, store },
  page,
  { carrying = {}, leave, ...attributes },
  ...children
) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (leave) leave();
    else store.update(carrying);
    site?.go(page);
  }
  const href = site && site.addressOf(page) + location.search;
  return h("a", { href, onclick, hidden: !site, ...attributes }, ...children);
}
