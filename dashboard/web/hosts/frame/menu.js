// @ts-check
// The one button for a lecturer, and what it offers: Present, Embed and Slides.

import { h } from "../../ui/h.js";
import { button } from "../../ui/controls.js";
import { dialog } from "../../ui/dialog.js";
import { panelsOf } from "./alone.js";
import { copySnippet } from "./iframe.js";
import { presentPanel } from "./present.js";
import { saveSlides } from "./slides.js";

/** @param {import("../../state/lab.js").Lab} lab */
export function teachButton(lab) {
  const { t } = lab.text;

  /** @param {string} name @param {string} action @param {() => unknown} act */
  const choice = (name, action, act) =>
    button(t(`teaching.${action}`), act, {
      "aria-label": `${t(`teaching.${action}`)}: ${t(`teaching.panels.${name}`)}`,
      testid: `${action}-${name}`,
    });

  function openMenu() {
    const panels = [...panelsOf(lab).keys()].map((name) =>
      h(
        "div",
        { class: "row" },
        h("span", { class: "grow" }, t(`teaching.panels.${name}`)),
        choice(name, "present", () => {
          close();
          presentPanel(lab, name, () => element.focus());
        }),
        choice(name, "embed", () => {
          close(); // which hands the focus back, for the next dialog to remember
          copySnippet(lab, name);
        }),
      ),
    );
    const close = dialog(
      lab,
      t("teaching.title"),
      panels,
      h("p", { class: "note" }, t(panels.length ? "teaching.hint" : "teaching.no_panels")),
      slideChoices(lab),
    );
  }
  const element = button(t("teaching.teach"), openMenu, { testid: "teach" });
  return element;
}

/** @param {import("../../state/lab.js").Lab} lab */
function slideChoices(lab) {
  const { t } = lab.text;
  const { slides } = lab.offers;
  if (!slides) return [];
  const savers = ["svg", "png", "gif"].map((format) =>
    button(format.toUpperCase(), () => saveSlides(lab, slides(), format), {
      disabled: !slides(),
      testid: `slide-${format}`,
    }),
  );
  return [
    h("div", { class: "row" }, h("h2", { class: "grow" }, t("teaching.slides.title")), savers),
    h("p", { class: "note" }, t(slides() ? "teaching.slides.hint" : "home.empty")),
  ];
}
