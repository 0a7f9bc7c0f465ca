// @ts-check
// What is one click behind a step: more words, more figures, and notes for a speaker.

import { h, useLab } from "../../ui/h.js";
import { PageLink } from "../../ui/page-link.js";
import { Panel } from "../../ui/panel.js";
import { FURTHER } from "./steps.js";

/** @param {{step: import("./steps.js").Step}} props */
export function Prose({ step: { name, page } }) {
  const { t, rich, text } = useLab();
  const paragraphs = text
    .keysUnder(`steps.${name}.prose`)
    .map((n) => h("p", {}, rich(`steps.${name}.prose.${n}`)));
  const link =
    page && h(PageLink, { to: page }, t("story.to_page", { page: t(`shell.pages.${page}`) }));
  return [paragraphs, link && h("p", {}, link)];
}

/** @param {{step: import("./steps.js").Step}} props */
export function Further({ step }) {
  const { t, rich } = useLab();
  const notes = h(
    "aside",
    { testid: "notes" },
    h("h3", {}, t("teaching.notes")),
    h("p", {}, rich(`steps.${step.name}.notes`)),
  );
  const figures = step.further?.map((name) =>
    h(Panel, { name, isStill: true }, h("h2", {}, t(`teaching.panels.${name}`)), FURTHER[name]()),
  );
  return h(
    "div",
    { class: "stack further", testid: "further" },
    h(
      Panel,
      { name: "text", class: "prose", isStill: true },
      h("div", { class: "stack" }, h(Prose, { step })),
      notes,
    ),
    figures,
  );
}
