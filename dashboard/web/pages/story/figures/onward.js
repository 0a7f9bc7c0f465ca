// @ts-check
// The answer to the first step's question, and where to go from here.

import { h, useLab } from "../../../ui/h.js";
import { PageLink } from "../../../ui/page-link.js";
import { TurnedCopies } from "../../../views/claims/turning.js";

const PAGES = ["scenes", "routing", "train", "claims", "rules"];

export function Onward() {
  const { t, rich } = useLab();
  /** @param {string} title @param {string} key */
  const words = (title, key) => [h("b", {}, title), h("span", {}, rich(`story.onward.${key}`))];
  const links = PAGES.map((to) =>
    h(PageLink, { to, testid: `onward-${to}` }, words(`${t(`shell.pages.${to}`)} →`, to)),
  );
  const homework = h("div", {}, words(t("story.homework"), "homework"));
  return [
    h(TurnedCopies, { kinds: ["capsnet", "poses"] }),
    h("div", { class: "where-next" }, links, homework),
  ];
}
