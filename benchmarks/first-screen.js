// @ts-check
// Runs in the page. Counts what a visitor sees of it before scrolling, leaving out the host's own bar.

const CONTROLS = "a[href], button, input, select, textarea, summary";

/** Whether the middle of a box is in the window, and in every box around it that scrolls or clips.
 * @param {DOMRect} box @param {Element} element */
function isInView({ x, y, width, height }, element) {
  const [across, down] = [x + width / 2, y + height / 2];
  /** @param {DOMRect} frame */
  const holds = ({ left, right, top, bottom }) =>
    across >= left && across <= right && down >= top && down <= bottom;
  for (let outer = element.parentElement; outer?.closest(".lab"); outer = outer.parentElement)
    if (getComputedStyle(outer).overflowY !== "visible" && !holds(outer.getBoundingClientRect()))
      return false;
  const isShown = width > 0 && element.checkVisibility({ visibilityProperty: true });
  return isShown && holds(new DOMRect(0, 0, innerWidth, innerHeight));
}

/** A number counts as a word, and so does a tick on an axis. @param {Text} node */
function wordsInView(node) {
  return [...node.data.matchAll(/\S*[\p{L}\p{N}]\S*/gu)].filter(({ index, 0: word }) => {
    const range = new Range();
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    return node.parentElement && isInView(range.getBoundingClientRect(), node.parentElement);
  }).length;
}

function firstScreen() {
  const root = /** @type {Element} */ (document.querySelector(".lab"));
  root.normalize(); // a sentence with values in it is many nodes, which may split a word
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let words = 0;
  while (walker.nextNode()) words += wordsInView(/** @type {Text} */ (walker.currentNode));
  const controls = [...root.querySelectorAll(CONTROLS)].filter((control) =>
    isInView(control.getBoundingClientRect(), control),
  );
  return [words, controls.length];
}

Object.assign(window, { firstScreen });
