// @ts-check
// What every lesson has: a question, something to try, its formula, and a few paragraphs.

import { attr, fill, h } from "../../ui/h.js";
import { pageLink } from "../../ui/page-link.js";
import { button } from "../../ui/controls.js";

/**
 * @typedef {import("../../state/lab.js").Lab} Lab
 * @typedef {import("../../ui/h.js").Child} Child
 * @typedef {{right: string, values?: import("../../state/text.js").Values}} Answer
 *   The key of the right guess, and the values in its explanation.
 */

/** @type {(tag: "div" | "section", name: string) => (...content: (Child | Child[])[]) => HTMLElement} */
const box =
  (tag, name) =>
  (...content) =>
    h(tag, { class: name }, ...content);

export const card = box("section", "card");
export const [stack, row, halves] = ["stack", "row", "halves"].map((name) => box("div", name));
/** Two columns, of which the first is the wider. */
export const lopsided = box("div", "halves lopsided");

/** @param {Child} title @param {...(Child | Child[])} content */
export const titled = (title, ...content) => stack(h("h3", {}, title), ...content);
export const note = (/** @type {Child} */ words) => h("p", { class: "note" }, words);
export const formula = () => h("div", { class: "formula", testid: "formula", tabindex: 0 });

/** @param {Child} heading @param {...Child} cells */
export const tableRow = (heading, ...cells) =>
  h(
    "tr",
    {},
    h(heading ? "th" : "td", {}, heading),
    cells.map((cell) => h("td", {}, cell)),
  );

/** A bar beside its number. @param {number} level  0…1 @param {string} words @param {string} testid */
export const meter = (level, words, testid) =>
  h("b", { class: "meter", style: `--level:${level}`, testid }, words);

/** @param {Lab} lab @param {() => Answer | null} answer @param {...HTMLElement} cards */
export function lesson(lab, answer, ...cards) {
  const { page, setup, text } = lab;
  for (const [n, each] of cards.entries())
    each.dataset.panel = n ? `playground-${n + 1}` : "playground";
  const index = setup.lessons.indexOf(page);
  const [before, after] = [
    setup.lessons[index - 1] ?? "lessons",
    setup.lessons[index + 1] ?? "slips",
  ];
  const paragraphs = text
    .keysUnder(`${page}.prose`)
    .map((key) => h("p", {}, text.rich(`${page}.prose.${key}`)));
  const onward = h(
    "nav",
    { class: "row", "aria-label": text.t("shell.learn") },
    pageLink(lab, before, { class: "grow" }, `← ${text.t(`shell.pages.${before}`)}`),
    pageLink(lab, after, { testid: "next-lesson" }, `${text.t(`shell.pages.${after}`)} →`),
  );
  return h(
    "div",
    { class: "lesson" },
    question(lab, answer),
    h("div", { class: "stack playground" }, cards),
    h("section", { class: "card prose", "data-panel": "text" }, paragraphs, onward),
  );
}

/** A guess is told whether it was right and why, and then how to see that for oneself.
 * @param {Lab} lab @param {() => Answer | null} answer */
function question({ page, store, text: { keysUnder, rich, t } }, answer) {
  /** @type {string | null} */
  let guessed = null;
  const keys = keysUnder(`${page}.guesses`);
  const guesses = keys.map((key) => {
    const guess = () => {
      guessed = key;
      store.refresh();
    };
    return button(t(`${page}.guesses.${key}`), guess, { testid: `guess-${key}` });
  });
  const why = h("p", { testid: "guess-answer" });
  const next = h("p", { class: "try", testid: "try" }, t("lessons.guess"));
  store.watch(
    () => ({ guess: guessed, known: guessed && answer() }),
    ({ guess, known }) => {
      for (const [n, key] of keys.entries()) attr(guesses[n], { "aria-pressed": key === guess });
      if (!known) return;
      const verdict = rich(guess === known.right ? "lessons.right" : "lessons.wrong", {
        answer: t(`${page}.guesses.${known.right}`),
      });
      fill(why, verdict, " ", rich(`${page}.why`, known.values));
      fill(next, rich(`${page}.try`));
    },
  );
  const reply = h("div", { class: "reply", "aria-live": "polite" }, why, next);
  const title = h("h2", {}, rich(`${page}.question`));
  return h(
    "section",
    { class: "card question", "data-panel": "question" },
    title,
    row(guesses),
    reply,
  );
}
