// @ts-check
// Handing the user a link or a snippet.

import { h, note } from "../../ui/h.js";
import { openDialog } from "../../ui/overlays.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

/** What a link to this view cannot hold. @param {Lab} lab */
export const linkCaveats = ({ model, can, t }) => [
  !can.draw && t("shell.link.without_votes"),
  model.isTemporary && t("shell.link.temporary"),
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
 * @param {Promise<string>} text @param {import("../../ui/h.js").Children[]} notes
 */
export async function showToCopy(lab, words, text, notes) {
  const [copied, value] = await Promise.all([copy(text), text]);
  const field = h("input", {
    ...{ value, readonly: true, autofocus: true, testid: "link" },
    "aria-label": lab.t(`${words}.field`),
    onfocus: (/** @type {{target: HTMLInputElement}} */ { target }) => target.select(),
  });
  const title = lab.t(`${words}.${copied ? "copied" : "copy_by_hand"}`);
  openDialog(lab, title, field, ...notes.map((each) => each && note(each)));
}
