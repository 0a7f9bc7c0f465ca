// @ts-check
// The bar beneath a step: back, on, and a link to every other step.

import { STEP_MARK } from "../../state/links.js";
import { button, select } from "../../ui/controls.js";
import { classes, h, useLab } from "../../ui/h.js";
import { seenSteps } from "./progress.js";
import { STEPS } from "./steps.js";

/** The children stand before Next.
 * @param {{position: number, go: (position: number) => void,
 *   children?: import("../../ui/h.js").Children}} props */
export function Contents({ position, go, children }) {
  const { t, site } = useLab();
  const seen = seenSteps();
  const titles = STEPS.map(({ name }, n) => `${n + 1}. ${t(`steps.${name}.headline`)}`);

  /** @param {import("./steps.js").Step} step */
  function link(step) {
    const n = STEPS.indexOf(step);
    /** @param {MouseEvent} event */
    function onclick(event) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(n);
    }
    return h("a", {
      ...{ href: `${site?.addressOf("story")}${location.search}${STEP_MARK}${step.name}`, onclick },
      ...{
        title: titles[n],
        "aria-label": titles[n],
        "aria-current": n === position ? "step" : null,
      },
      class: classes(seen.includes(step.name) && "seen-step"),
      testid: `to-${step.name}`,
    });
  }
  const chapters = [...new Set(STEPS.map(({ chapter }) => chapter))].map((chapter) => {
    const steps = STEPS.filter((step) => step.chapter === chapter);
    const look = {
      class: classes(STEPS[position].chapter === chapter && "current"),
      style: `flex-grow:${steps.length}`,
    };
    return h(
      "li",
      look,
      h("span", {}, t(`story.chapters.${chapter}`)),
      h("div", {}, steps.map(link)),
    );
  });
  return h(
    "nav",
    { class: "contents", "aria-label": t("story.contents") },
    button(t("story.back"), () => go(position - 1), {
      testid: "story-previous",
      disabled: position === 0,
    }),
    h("ol", {}, chapters),
    select(t("story.contents"), [...titles.entries()], position, go, { testid: "story-contents" }),
    children,
    button(t("story.next"), () => go(position + 1), {
      class: "primary",
      testid: "story-next",
      disabled: position === STEPS.length - 1,
    }),
  );
}
