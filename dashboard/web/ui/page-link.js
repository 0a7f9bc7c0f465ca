// @ts-check
// Going to another page.

import { linkTo } from "../state/links.js";
import { lasting } from "../state/view.js";
import { h, useFollow, useLab } from "./h.js";

/** @typedef {import("../state/store.js").Changes} Changes */

const SETTLE = 60; // milliseconds, so that the pen never waits for an address

/** A presented panel stays where it is, and an embedded one opens a new tab.
 * @param {import("./h.js").Lab} lab @param {string} page @param {Changes} [carrying]
 * @param {boolean} [lends]  The user's own view comes back when they leave that page. */
export async function goTo(lab, page, carrying = {}, lends = false) {
  const alone = lab.alone.value;
  if (alone && !alone.isPresented) open(await linkTo(lab, page, carrying), "_blank", "noopener");
  if (alone) return;
  (lends ? lab.store.lend : lab.act)(carrying);
  lab.site?.go(page);
}

/**
 * A real link, whose address holds the view, so that it opens in a new tab too. A host with no
 * other pages shows none. `carrying` is how the view changes on the way; with `lends`, the user's
 * own view comes back afterwards.
 * @param {{to: string, carrying?: () => Changes, lends?: boolean, class?: string, testid?: string,
 *   children?: import("./h.js").Children}} props
 */
export function PageLink({ to, carrying = () => ({}), lends, children, ...attributes }) {
  const lab = useLab();
  const { site } = lab;
  const address = useFollow(
    () => (site && !lab.isPenDown.value ? [to, lasting(lab.view), carrying()] : null),
    () => linkTo(lab, to, carrying()),
    SETTLE,
  );
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(lab, to, carrying(), lends);
  }
  return site && h("a", { href: address ?? site.addressOf(to), onclick, ...attributes }, children);
}
