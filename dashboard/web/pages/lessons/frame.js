// @ts-check
// What every lesson has: a question, something to try, its formula, and a few paragraphs.

import { context } from "../../shell/context.js";
import { attr, fill, h } from "../../shell/dom.js";
import { pageLink } from "../../shell/navigation.js";
import { keysUnder, rich, t } from "../../shell/text.js";
import { button } from "../../widgets/controls.js";

/** @param {...import("../../shell/dom.js").Child} content */
export const formula = (...content) =>
  h("div", { class: "formula", testid: "formula", tabindex: 0 }, ...content);

/** @param {Node[]} playground @param {Node[]} [more]  Further cards, below it. */
export function lesson(playground, more = []) {
  const { page, lessons } = context.setup;
  const index = lessons.indexOf(page);
  const [before, after] = [lessons[index - 1] ?? "lessons", lessons[index + 1] ?? "slips"];
  const paragraphs = keysUnder(`${page}.prose`).map((key) =>
    h("p", {}, rich(`${page}.prose.${key}`)),
  );
  return h(
    "div",
    { class: "lesson" },
    question(page),
    h("div", { class: "stack playground" }, h("section", { class: "card" }, playground), more),
    h(
      "section",
      { class: "card prose" },
      paragraphs,
      h(
        "nav",
        { class: "row", "aria-label": t("shell.learn") },
        pageLink(before, { class: "grow" }, `← ${t(`shell.pages.${before}`)}`),
        pageLink(after, { testid: "next-lesson" }, `${t(`shell.pages.${after}`)} →`),
      ),
    ),
  );
}

/** A guess is not marked. It is answered with what to try. @param {string} page */
function question(page) {
  const reply = h(
    "p",
    { class: "reply", "aria-live": "polite", testid: "try" },
    t("lessons.guess"),
  );
  const guesses = keysUnder(`${page}.guesses`).map((key) => {
    const guess = button(rich(`${page}.guesses.${key}`), () => {
      for (const each of guesses) attr(each, { "aria-pressed": each === guess });
      fill(reply, rich(`${page}.try`));
    });
    return attr(guess, { "aria-pressed": false, testid: `guess-${key}` });
  });
  const title = h("h2", {}, rich(`${page}.question`));
  return h(
    "section",
    { class: "card question" },
    title,
    h("div", { class: "row" }, guesses),
    reply,
  );
}
