// @ts-check
// The strip above every page: its title, and the choices that hold on all pages.

import { button, select } from "../widgets/controls.js";
import { dialog } from "../widgets/dialog.js";
import { h } from "./dom.js";
import { encodeLink, MARK } from "./links.js";
import { startTour } from "./tour.js";
import { defaults } from "./view.js";

/** @typedef {import("./lab.js").Lab} Lab */

/** @param {Lab} lab @param {boolean} showsAnyModel */
export function header(lab, showsAnyModel) {
  const { setup, model, page, site } = lab;
  const { t, rich } = lab.text;
  const models = select(t("shell.model"), (name) => chooseModel(lab, name), {
    testid: "model",
    disabled: !showsAnyModel,
  });
  models.show(
    model.models.map((name) => [name, name]),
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
      h("label", { class: "row" }, h("span", { class: "note" }, t("shell.model")), models.element),
      button(t(copy), () => share(lab), { testid: "copy-link" }),
      languages.element,
    ),
  );
}

/**
 * Drawings and pictures suit any model. Samples, selections and sliders belong to the old one.
 * @param {Lab} lab @param {string} name
 */
function chooseModel({ model, store }, name) {
  if (store.view.file) store.giveBack();
  const { source, pinned, knobs, routingTab, poseTab, picture } = store.view;
  const samples = [...model.clear, ...model.hard].map(({ pixels }) => pixels);
  const own = (/** @type {typeof source} */ digit) =>
    samples.includes(digit?.pixels ?? "") ? null : digit;
  const kept = { source: own(source), pinned: own(pinned), knobs, routingTab, poseTab, picture };
  store.commit({ ...defaults(), ...kept, model: name });
}

/** @param {Lab} lab */
async function share(lab) {
  const { model, store, site, page, setup } = lab;
  const { t } = lab.text;
  const view = { ...store.shareable(), model: model.name };
  const token = await encodeLink({ weights: model.hash, view });
  const link = `${site?.addressOf(page)}?lang=${setup.language}${MARK}${token}`;
  // The clipboard is closed to pages served over plain HTTP, as a classroom's often are.
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  const field = h("input", { readonly: true, value: link, testid: "link", autofocus: true });
  field.setAttribute("aria-label", t("shell.link.field"));
  dialog(
    lab,
    t(copied ? "shell.link.copied" : "shell.link.copy_by_hand"),
    field,
    h("p", { class: "note" }, t("shell.link.holds")),
    store.view.file && h("p", { class: "note" }, t("shell.link.without_votes")),
  );
  field.select();
}
