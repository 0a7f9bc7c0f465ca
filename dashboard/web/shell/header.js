// @ts-check
// The strip above every page: its title, and the choices that hold on all pages.

import { button, select } from "../widgets/controls.js";
import { dialog } from "../widgets/dialog.js";
import { context } from "./context.js";
import { h } from "./dom.js";
import { makeLink } from "./links.js";
import { report } from "./notices.js";
import { update, view } from "./store.js";
import { rich, t } from "./text.js";
import { startTour } from "./tour.js";
import { forgetVotes, votes } from "./votes.js";

export function header() {
  const { setup, model } = context;
  const models = select(t("shell.model"), chooseModel, { testid: "model" });
  models.show(
    model.models.map((name) => [name, name]),
    model.name,
  );
  const languages = select(t("shell.language"), (code) => context.tellStreamlit("language", code), {
    testid: "language",
  });
  languages.show(Object.entries(setup.languages), setup.language);
  const copy = votes.file ? "shell.link.copy_no_votes" : "shell.link.copy";

  return h(
    "header",
    { class: "masthead" },
    h("h1", {}, setup.page === "home" ? "Capsule Lab" : t(`shell.pages.${setup.page}`)),
    h(
      "p",
      {},
      rich(`shell.taglines.${setup.lessons.includes(setup.page) ? "lesson" : setup.page}`),
    ),
    h(
      "div",
      { class: "row" },
      setup.page === "home" && button(t("tour.start"), startTour, { testid: "tour" }),
      h("label", { class: "row" }, h("span", { class: "note" }, t("shell.model")), models.element),
      button(t(copy), () => share().catch(report), { testid: "copy-link" }),
      languages.element,
    ),
  );
}

/** Drawings and pictures suit any model. Samples, selections and sliders belong to the old one. */
function chooseModel(/** @type {string} */ name) {
  const samples = [...context.model.clear, ...context.model.hard].map(({ pixels }) => pixels);
  const own = (/** @type {typeof view.source} */ digit) =>
    samples.includes(digit?.pixels ?? "") ? null : digit;
  const { knobs, routingTab, poseTab } = view;
  const kept = { source: own(view.source), pinned: own(view.pinned), knobs, routingTab, poseTab };
  forgetVotes();
  // Not through `update`, or the old page would ask the new model about its old numbers.
  Object.assign(view, context.setup.defaults, kept, { model: name });
  context.reopen();
  update();
}

async function share() {
  const link = await makeLink();
  // The clipboard is closed to pages served over plain HTTP, as a classroom's often are.
  const copied = await navigator.clipboard?.writeText(link).then(
    () => true,
    () => false,
  );
  const field = h("input", { readonly: true, value: link, testid: "link", autofocus: true });
  field.setAttribute("aria-label", t("shell.link.field"));
  dialog(
    t(copied ? "shell.link.copied" : "shell.link.copy_by_hand"),
    field,
    h("p", { class: "note" }, t("shell.link.holds")),
    votes.file && h("p", { class: "note" }, t("shell.link.without_votes")),
  );
  field.select();
}
