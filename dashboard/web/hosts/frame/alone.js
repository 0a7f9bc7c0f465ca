// @ts-check
// One panel alone, as large as the window allows: presented to a class, or embedded in their notes.

import { linkTo } from "../../state/links.js";
import { button, select, signButton } from "../../ui/controls.js";
import { grow, h, useEffect, useLab, useListener } from "../../ui/h.js";
import { openDialog } from "../../ui/overlays.js";
import { step } from "../../ui/steps.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

// The widths in pixels at which a panel is laid out, before it is enlarged to the window's.
const [NARROWEST, WIDEST, WHEN_SCROLLING] = [640, 1280, 900];

/** @param {Lab} lab */
const elementOf = ({ root }) => root.querySelector(/** @type {"section"} */ (".card.alone"));

/** The page's steps, if the panel changes with them. @param {Lab} lab @param {string} [name] */
export const stepsOf = ({ panels, steps, alone }, name = alone.value?.name) =>
  panels.value.find((panel) => panel.name === name)?.isStill ? null : steps.value;

/** Fill the screen with a panel, from its first step or, on the way back, its last.
 * @param {Lab} lab @param {string} name */
export function present(lab, name, direction = 1) {
  const steps = stepsOf(lab, name);
  if (steps && !steps.isKept && !lab.slides.value) steps.go(direction > 0 ? 0 : steps.last);
  // An iPhone has no full screen and a frame may refuse it. The panel then fills the window.
  if (!lab.alone.value) document.documentElement.requestFullscreen?.().catch(() => {});
  lab.alone.value = { name, isPresented: true };
  lab.root.focus();
}

/** The page's slides, unless another panel is shown or an embed holds this one to its slide.
 * @param {Lab} lab */
function slidesOf({ alone: { value: alone }, slides: { value: slides } }) {
  return !alone || (alone.isPresented && alone.name === slides?.panel) ? slides : null;
}

/** One press of a clicker: the next step, else the next slide, else more of a long panel, else the
 * next panel. @param {Lab} lab @param {number} direction */
export function click(lab, direction) {
  const [alone, steps, slides, panel] = [
    lab.alone.value,
    stepsOf(lab),
    slidesOf(lab),
    elementOf(lab),
  ];
  if (steps && step(lab, steps, direction)) return;
  if (slides) return void step(lab, slides, direction);
  if (!alone || !panel) return;
  const before = panel.scrollTop;
  panel.scrollBy(0, 0.8 * direction * panel.clientHeight);
  const names = lab.panels.value.map(({ name }) => name);
  const next = names[names.indexOf(alone.name) + direction];
  if (panel.scrollTop === before && alone.isPresented && next) present(lab, next, direction);
}

/** The strip beneath the panel. */
export function Alone() {
  const lab = useLab();
  const alone = lab.alone.value;
  return alone && h(Strip, { ...alone, key: alone.isPresented });
}

/** @param {{name: string, isPresented: boolean}} props */
function Strip({ name, isPresented }) {
  const lab = useLab();
  const slides = slidesOf(lab);
  const steps = slides ?? stepsOf(lab);
  useFit(name);
  /** @param {string} sign @param {string} key @param {number} by */
  const mover = (sign, key, by) =>
    signButton(sign, lab.t(`teaching.${key}`), () => click(lab, by), {
      class: "quiet",
      testid: `alone-${key}`,
    });
  const showNotes = () => openDialog(lab, lab.t("teaching.notes"), h("p", {}, slides?.notes));
  const position = h("b", { testid: "alone-step" }, steps?.label);
  return h(
    "div",
    { class: "strip-alone" },
    grow(lab.steps.value && !lab.slides.value && lab.backend.name),
    steps &&
      h(
        "span",
        { class: slides ? "slides" : "steps" },
        mover("←", "back", -1),
        position,
        mover("→", "on", 1),
      ),
    slides && button(lab.t("teaching.notes"), showNotes, { class: "quiet", testid: "alone-notes" }),
    h(isPresented ? Presenting : Embedded, { name }),
  );
}

/** @param {{name: string}} props */
function Presenting({ name }) {
  const lab = useLab();
  const { t, root } = lab;
  function leave() {
    lab.alone.value = null;
    const opener = root.querySelector(/** @type {"button"} */ ('[data-testid="teach"]'));
    requestAnimationFrame(() => opener?.focus()); // once the page is back
  }
  useEffect(() => () => void (document.fullscreenElement && document.exitFullscreen()), []);
  // In full screen the browser keeps Escape for itself, and says only that it has left.
  useListener(document, "fullscreenchange", () => document.fullscreenElement || leave());
  useListener(lab.events, "keydown", ({ key }) => key === "Escape" && !lab.dialog.value && leave());
  /** @type {[string, string][]} */
  const panels = lab.panels.value.map((each) => [each.name, t(`teaching.panels.${each.name}`)]);
  const choose = (/** @type {string} */ next) => present(lab, next);
  return [
    panels.length > 1 &&
      select(t("teaching.panel"), panels, name, choose, { testid: "alone-panel" }),
    button(t("teaching.leave"), leave, { class: "quiet", testid: "leave" }),
  ];
}

/** @param {{name: string}} props */
function Embedded({ name }) {
  const lab = useLab();
  const { t, root } = lab;
  // Some pages make their panels only when their results arrive.
  useEffect(() => {
    const rest = new MutationObserver(() => {
      if (root.ariaBusy === "true") return;
      rest.disconnect();
      if (lab.panels.value.some((panel) => panel.name === name)) return;
      lab.alone.value = null;
      lab.notify(t("teaching.no_such_panel", { name }));
    });
    rest.observe(root, { attributeFilter: ["data-ready", "aria-busy"] });
    return () => rest.disconnect();
  }, []);
  const openWhole = async () => open(await linkTo(lab, lab.page), "_blank", "noopener");
  const toggleScreen = () =>
    document.fullscreenElement
      ? document.exitFullscreen()
      : document.documentElement.requestFullscreen();
  const look = { class: "quiet" };
  return [
    button(t("teaching.open"), openWhole, {
      ...look,
      title: t("teaching.open_title"),
      testid: "whole-page",
    }),
    document.fullscreenEnabled && button(t("teaching.full_screen"), toggleScreen, look),
  ];
}

/** Keep the panel as large as it can be. @param {string} name */
function useFit(name) {
  const lab = useLab();
  const { root } = lab;
  useEffect(() => {
    const marked = [root, document.documentElement];
    for (const { dataset } of marked) dataset.alone = name;
    /** @type {Element | null} */
    let fitted = null;
    let [frame, fits] = [0, true];
    // Between steps it only ever shrinks, or a shorter sentence would make the picture jump.
    function keepUp() {
      frame = 0;
      const panel = elementOf(lab);
      const shown = panel?.querySelector("[role=tabpanel], article") ?? panel; // a new tab or slide
      if (panel && (shown !== fitted || (fits && overflows(panel)))) fits = enlarge(root, panel);
      fitted = shown;
    }
    function refit() {
      fitted = null;
      keepUp();
    }
    const changes = new MutationObserver(() => {
      frame ||= requestAnimationFrame(keepUp);
    });
    changes.observe(root, { subtree: true, childList: true, characterData: true });
    addEventListener("resize", refit);
    keepUp();
    return () => {
      changes.disconnect();
      cancelAnimationFrame(frame);
      removeEventListener("resize", refit);
      for (const { dataset } of marked) delete dataset.alone;
    };
  }, [name]);
}

/** @param {HTMLElement} panel */
const overflows = (panel) =>
  panel.scrollHeight > panel.clientHeight + 1 ||
  [panel, ...panel.querySelectorAll(".scrolls")].some(
    (box) => box.scrollWidth > box.clientWidth + 1,
  );

/**
 * Take the largest scale at which the whole panel shows, or else one that is easy to read.
 * @param {HTMLElement} root @param {HTMLElement} panel @returns {boolean}  Whether it all shows.
 */
function enlarge(root, panel) {
  /** @param {number} width */
  const layOut = (width) => root.style.setProperty("--scale", `${Math.max(innerWidth / width, 1)}`);
  for (let width = NARROWEST; width <= WIDEST; width += 40) {
    layOut(width);
    if (!overflows(panel)) return true;
  }
  layOut(WHEN_SCROLLING);
  return false;
}
