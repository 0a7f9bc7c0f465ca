// @ts-check
// Where to go after the last step.

import { h, useLab } from "../../../ui/h.js";
import { PageLink } from "../../../ui/page-link.js";

const PAGES = ["scenes", "routing", "train", "claims", "rules"];

export function Onward() {
  const { t, rich } = useLab();
  /** @param {string} title @param {string} key */
  const words = (title, key) => [h("b", {}, title), h("span", {}, rich(`story.onward.${key}`))];
  const links = PAGES.map((to) =>
    h(PageLink, { to, testid: `onward-${to}` }, words(`${t(`shell.pages.${to}`)} →`, to)),
  );
  return h(
    "div",
    { class: "where-next" },
    links,
    h("div", {}, words(t("story.homework"), "homework")),
  );
}
