// @ts-check
// The strip above every page: its title, and the choices that hold on all pages.

import { withModel } from "../../state/digit.js";
import { linkTo } from "../../state/links.js";
import { button, labelled, select } from "../../ui/controls.js";
import { h, row, useLab } from "../../ui/h.js";
import { linkCaveats, showToCopy } from "./sharing.js";
import { TeachButton } from "./teach.js";

/**
 * The children are the host's own tools.
 * @param {{title: string, tagline: string, heading?: string, setLanguage: (code: string) => void,
 *   children?: import("../../ui/h.js").Children}} props
 */
export function Masthead({ title, tagline, heading = "h1", setLanguage, children }) {
  const { setup, t, rich } = useLab();
  const [name, languages] = [t("shell.language"), Object.entries(setup.languages)];
  const language = select(name, languages, setup.language, setLanguage, { testid: "language" });
  return h(
    "header",
    { class: "masthead" },
    h(heading, {}, title),
    h("p", {}, rich(`shell.taglines.${tagline}`)),
    row(children, h(TeachButton), language),
  );
}

/** `instead` names the user's model, where the page has had to take another.
 * @param {{offers: (name: string) => boolean, instead: string | null}} props */
export function ModelPicker({ offers, instead }) {
  const lab = useLab();
  const { model, store, t } = lab;
  if (!model.models.some(offers)) return null;
  const names = new Set(model.models.filter((name) => name === model.name || offers(name)));
  /** @param {string} name */
  function choose(name) {
    if (!lab.can.draw) store.giveBack();
    lab.act(withModel(lab, name));
  }
  const label = instead ? t("shell.model_instead", { name: instead }) : t("shell.model");
  return labelled(
    h("span", { class: "note", testid: instead && "model-instead" }, label),
    select(t("shell.model"), [...names.entries()], model.name, choose, { testid: "model" }),
  );
}

export function CopyLink() {
  const lab = useLab();
  const notes = () => [lab.t("shell.link.holds"), ...linkCaveats(lab)];
  const share = () => showToCopy(lab, "shell.link", linkTo(lab, lab.page), notes());
  const label = lab.t(lab.can.draw ? "shell.link.copy" : "shell.link.copy_no_votes");
  return button(label, share, { testid: "copy-link" });
}
