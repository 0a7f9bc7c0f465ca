// @ts-check
// The story, one step at a time.

import { knob } from "../../state/knobs.js";
import { STEP_MARK } from "../../state/links.js";
import { defaultsOf } from "../../state/view.js";
import { button } from "../../ui/controls.js";
import { h, useEffect, useLab, useMemo, useRef } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { UndoRedo } from "../../views/pad/pad.js";
import { Contents } from "./contents.js";
import { Further } from "./further.js";
import { Guess } from "./guess.js";
import { LessonPanels } from "./lesson-panels.js";
import { markSeen, seenSteps } from "./progress.js";
import { DigitChoice, Slide } from "./slide.js";
import { STEPS, stepNamed } from "./steps.js";
import { WithModel } from "./with-model.js";

/** @typedef {import("./steps.js").Step} Step */

/** Each step names the model that it needs. */
export const offers = () => false;

/** The knobs that a step leaves behind, so that the next opens at its start. */
const PASSING = ["story.further", "plane.iteration"];

export default function Page() {
  const { page } = useLab();
  return page === "story" ? h(Story) : h(LessonPanels, { lesson: page });
}

function Story() {
  const lab = useLab();
  const { view, t, alone } = lab;
  const resumed = useMemo(() => seenSteps().at(-1), []);
  const step = stepNamed(view.step ?? resumed);
  const [position, next] = [STEPS.indexOf(step), STEPS[STEPS.indexOf(step) + 1]];
  const further = knob(lab, "story.further", 0, 0, 1);

  /** @param {number} to */
  function go(to) {
    const knobs = Object.entries(view.knobs).filter(([name]) => !PASSING.includes(name));
    lab.isPlaying.value = false;
    lab.act({
      ...defaultsOf("prepared", "wrongParts", "output", "offsets", "named", "line"),
      // A reader first sees how a routing ends, and a class is taken through it.
      iteration: alone.value && STEPS[to].iterates ? 0 : null,
      // An empty canvas would leave the later steps blank, so the example comes back.
      source: view.source?.strokes?.length === 0 ? null : view.source,
      knobs: Object.fromEntries(knobs),
      step: STEPS[to].name,
    });
  }
  useEffect(() => {
    const label = t("story.position", { n: position + 1, all: STEPS.length });
    const notes = t(`steps.${step.name}.notes`);
    lab.slides.value = { panel: "step", position, last: STEPS.length - 1, go, label, notes };
  }, [step]);
  useKeptPlace(step);

  function toggle() {
    further.set(1 - further.get());
    const behavior = matchMedia("(prefers-reduced-motion)").matches ? "instant" : "smooth";
    requestAnimationFrame(() => lab.root.querySelector(".further")?.scrollIntoView({ behavior }));
  }
  const { name: key, model } = step;
  const slide = h(
    Panel,
    { name: "step", class: "slide" },
    h(Slide, { step, key }),
    h(
      "div",
      { class: "row step-tools unsaved" },
      !alone.value && h(UndoRedo),
      step.hasDigit && h(WithModel, { name: model, key }, h(DigitChoice, { step })),
    ),
    next?.answer && h(WithModel, { name: next.model, key: next.name }, h(Guess, { step: next })),
    h("p", { class: "handout" }, t(`steps.${key}.notes`)),
  );
  const more = button(t("story.further"), toggle, {
    testid: "story-further",
    "aria-expanded": further.get() > 0,
  });
  return [
    h("div", { class: "story" }, slide, !alone.value && h(Contents, { position, go }, more)),
    further.get() > 0 && h(Further, { step, key }),
  ];
}

/** Note the step in the view, in the reader's progress and in the address. @param {Step} step */
function useKeptPlace({ name }) {
  const { view, store, alone, root, site, setup } = useLab();
  const shown = useRef(name);
  useEffect(() => {
    if (view.step !== name) store.start({ step: name });
    if (alone.value && !alone.value.isPresented) return; // an embed's address is its own
    if (root.dataset.saving) return; // the PDF is turning the steps, and not the reader
    markSeen(name);
    // While the page opens, Streamlit's address may still be that of the last one.
    const isOurs = (/** @type {string} */ page) =>
      location.href.startsWith(site?.addressOf(page) ?? "");
    if (["story", ...setup.lessons].some(isOurs))
      history.replaceState(history.state, "", STEP_MARK + name);
    if (shown.current !== name) root.querySelector(".story")?.scrollIntoView();
    shown.current = name;
  }, [name]);
}
