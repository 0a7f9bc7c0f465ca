// @ts-check
// The index of the lessons.

import { h } from "../../ui/h.js";
import { pageLink } from "../../ui/page-link.js";

/** @param {import("../../state/lab.js").Lab} lab */
export default function index(lab) {
  const { rich, t } = lab.text;
  /** @param {string} page @param {string} key */
  const card = (page, key) =>
    pageLink(
      lab,
      page,
      { class: "card", testid: `to-${page}` },
      h("h2", {}, t(`shell.pages.${page}`)),
      h("p", {}, rich(key)),
    );
  return h(
    "div",
    { class: "index" },
    lab.setup.lessons.map((page) => card(page, `${page}.question`)),
    ["slips", "glossary"].map((page) => card(page, `shell.taglines.${page}`)),
  );
}
