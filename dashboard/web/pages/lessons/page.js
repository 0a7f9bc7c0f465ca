// @ts-check
// The index of the lessons.

import { context } from "../../shell/context.js";
import { h } from "../../shell/dom.js";
import { pageLink } from "../../shell/navigation.js";
import { rich, t } from "../../shell/text.js";

export default function index() {
  /** @param {string} page @param {string} key */
  const card = (page, key) =>
    pageLink(
      page,
      { class: "card", testid: `to-${page}` },
      h("h2", {}, t(`shell.pages.${page}`)),
      h("p", {}, rich(key)),
    );
  return h(
    "div",
    { class: "index" },
    context.setup.lessons.map((page) => card(page, `${page}.question`)),
    ["slips", "glossary"].map((page) => card(page, `shell.taglines.${page}`)),
  );
}
