// @ts-check
// Going to another page of the app.

import { context } from "./context.js";
import { h } from "./dom.js";

/** @param {string} page */
export const go = (page) => context.tellStreamlit("page", page);

/** @param {string} page */
export const addressOf = (page) =>
  `${location.origin}${context.setup.base}${page === "home" ? "" : page}`;

/**
 * A real link, which opens in a new tab too.
 * @param {string} page @param {import("./dom.js").Attributes} attributes
 * @param {...import("./dom.js").Child} children
 */
export function pageLink(page, attributes, ...children) {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(page);
  }
  return h("a", { href: addressOf(page) + location.search, onclick, ...attributes }, ...children);
}
