// @ts-check
// The address of what is on the screen, and handing it to the user.

import { dialog } from "../../ui/dialog.js";
import { h } from "../../ui/h.js";
import { encodeLink, MARK } from "../../state/links.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

/** @param {Lab} lab @param {string} page @param {Record<string, string>} [query] */
export async function linkTo({ model, store, site, setup }, page, query = {}) {
  const view = { ...store.shareable(), model: model.name };
  const token = await encodeLink({ weights: model.hash, view });
  const search = new URLSearchParams({ lang: setup.language, ...query });
  return `${site?.addressOf(page)}?${search}${MARK}${token}`;
}

/** What a link to this view cannot hold. @param {Lab} lab */
export const linkCaveats = ({ model, store, text: { t } }) => [
  store.view.file && t("shell.link.without_votes"),
  model.isTemporary ? t("shell.link.temporary") : null,
];

/**
 * WebKit opens the clipboard only during the click itself, before anything is awaited. So it is
 * handed the promise of the text.
 * @param {Promise<string>} text @returns {Promise<boolean>}  Whether it was copied.
 */
async function copy(text) {
  try {
    const content = text.then((value) => new Blob([value], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": content })]);
    return true;
  } catch {
    return false; // it is closed to pages served over plain HTTP, as a classroom's often are
  }
}

/**
 * @param {Lab} lab @param {string} words  The catalogue's table of `copied`, `copy_by_hand` and `field`.
 * @param {Promise<string>} text @param {(string | false | null)[]} notes
 */
export async function showToCopy(lab, words, text, notes) {
  const { t } = lab.text;
  const [copied, value] = await Promise.all([copy(text), text]);
  const field = h("input", { readonly: true, value, testid: "link", autofocus: true });
  field.setAttribute("aria-label", t(`${words}.field`));
  dialog(
    lab,
    t(`${words}.${copied ? "copied" : "copy_by_hand"}`),
    field,
    notes.map((note) => note && h("p", { class: "note" }, note)),
  );
  field.select();
}
