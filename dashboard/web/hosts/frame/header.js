// @ts-check
// The strip above every page: its title, and the choices that hold on all pages.

import { teachButton } from "./menu.js";
import { button, select } from "../../ui/controls.js";
import { h } from "../../ui/h.js";
import { linkCaveats, linkTo, showToCopy } from "./sharing.js";
import { startTour } from "../../state/tour.js";
import { defaults } from "../../state/view.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

/** @param {Lab} lab @param {import("../session.js").Page} module */
export function header(lab, { offers = () => true, hasOwnNetworks }) {
  const { setup, model, page, site } = lab;
  const { t, rich } = lab.text;
  const models = select(t("shell.model"), (name) => chooseModel(lab, name), {
    testid: "model",
  });
  models.show(
    model.models.filter((name) => name === model.name || offers(name)).map((name) => [name, name]),
    model.name,
  );
  const languages = select(t("shell.language"), (code) => site?.setLanguage(code), {
    testid: "language",
  });
  languages.show(Object.entries(setup.languages), setup.language);
  const copy = lab.store.view.file ? "shell.link.copy_no_votes" : "shell.link.copy";

  return h(
    "header",
    { class: "masthead" },
    h("h1", {}, page === "home" ? "Capsule Lab" : t(`shell.pages.${page}`)),
    h("p", {}, rich(`shell.taglines.${setup.lessons.includes(page) ? "lesson" : page}`)),
    h(
      "div",
      { class: "row" },
      page === "home" && button(t("tour.start"), () => startTour(lab), { testid: "tour" }),
      !hasOwnNetworks &&
        h(
          "label",
          { class: "row" },
          h("span", { class: "note" }, t("shell.model")),
          models.element,
        ),
      button(t(copy), () => share(lab), { testid: "copy-link" }),
      teachButton(lab),
      languages.element,
    ),
  );
}

/**
 * The view with another model.
 * Drawings and pictures suit any model. Samples, selections and sliders belong to the old one.
 * @param {Lab} lab @param {string} name
 */
export function withModel({ model, store }, name) {
  const { source, pinned, knobs, routingTab, poseTab, picture, curves } = store.view;
  const samples = [...model.clear, ...model.hard].map(({ pixels }) => pixels);
  const own = (/** @type {typeof source} */ digit) =>
    samples.includes(digit?.pixels ?? "") ? null : digit;
  const kept = { source: own(source), pinned: own(pinned), knobs, routingTab, poseTab, picture };
  return { ...defaults(), ...kept, curves, model: name };
}

/** @param {Lab} lab @param {string} name */
function chooseModel(lab, name) {
  if (lab.store.view.file) lab.store.giveBack();
  lab.store.commit(withModel(lab, name));
}

/** @param {Lab} lab */
async function share(lab) {
  const { t } = lab.text;
  await showToCopy(lab, "shell.link", linkTo(lab, lab.page), [
    t("shell.link.holds"),
    ...linkCaveats(lab),
  ]);
}
