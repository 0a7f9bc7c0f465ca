// @ts-check
// One panel alone, as large as the window allows. Present and Embed both stand on this.
// A panel is a card with a `data-panel`. Embed addresses hold that name, so it must not change.

import { fill, h } from "../../ui/h.js";
import { button } from "../../ui/controls.js";

/** @typedef {import("../../state/lab.js").Lab} Lab */

/** On a page that steps through routing, these panels look the same at every step. */
const STILL = ["draw", "digit", "pose", "outlier"];
const DIRECTIONS = new Map([
  ...["PageUp", "ArrowUp", "ArrowLeft"].map((key) => /** @type {const} */ ([key, -1])),
  ...["PageDown", "ArrowDown", "ArrowRight"].map((key) => /** @type {const} */ ([key, 1])),
]);
// The widths in pixels at which a panel is laid out, before it is enlarged to the window's.
const [NARROWEST, WIDEST, WHEN_SCROLLING] = [640, 1120, 900];

/** The page's panels by name, in reading order. @param {Lab} lab */
export function panelsOf({ root }) {
  const cards = root.querySelectorAll(/** @type {"section"} */ ("[data-panel]:not([hidden])"));
  const filled = [...cards].filter((card) => card.hasChildNodes());
  return new Map(filled.map((card) => [card.dataset.panel ?? "", card]));
}

/**
 * @param {Lab} lab @param {string} name @param {AbortSignal} signal  Brings the page back.
 * @param {Node[]} controls  For the strip beneath the panel.
 * @param {(direction: number) => void} [beyond]  For a key that finds nothing to step or scroll.
 */
export function showAlone(lab, name, signal, controls, beyond) {
  const { root, text } = lab;
  const panel = panelsOf(lab).get(name);
  if (!panel) return;
  const step = STILL.includes(name) ? undefined : lab.offers.step;

  const position = h("b", { testid: "alone-step" });
  const label = root.querySelector(".iteration");
  /** @param {string} key @param {string} arrow @param {number} direction */
  const stepButton = (key, arrow, direction) =>
    button(arrow, () => step?.(direction), {
      class: "quiet",
      "aria-label": text.t(`teaching.${key}`),
      testid: `alone-${key}`,
    });
  const subject = lab.store.view.file?.name ?? text.t("teaching.model", { name: lab.model.name });
  const strip = h(
    "div",
    { class: "strip-alone" },
    h("span", { class: "grow" }, lab.offers.step && subject),
    step &&
      !panel.contains(label) && [stepButton("back", "←", -1), position, stepButton("on", "→", 1)],
    controls,
  );

  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const direction = DIRECTIONS.get(event.key);
    if (!direction || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    // A slider keeps its arrows, but a clicker must work whatever was touched last.
    const isArrow = event.key.startsWith("Arrow");
    const keepers = isArrow ? "dialog, input:not([type=checkbox]), select, [role=tab]" : "dialog";
    if (event.target instanceof Element && event.target.closest(keepers)) return;
    if (isArrow && event.defaultPrevented) return;
    event.preventDefault();
    if (step) return step(direction);
    if (nudge(panel, direction)) return;
    const before = panel.scrollTop;
    panel.scrollBy(0, 0.8 * direction * panel.clientHeight);
    if (panel.scrollTop === before) beyond?.(direction);
  };
  lab.events.addEventListener("keydown", onKey, { signal });

  root.dataset.alone = name;
  panel.classList.add("alone");
  root.append(strip);

  // Between steps it only ever shrinks, or a shorter sentence would make the picture jump.
  let frame = 0;
  const keepUp = () => {
    frame = 0;
    fill(position, label?.textContent);
    if (fitted && overflows(panel)) fitted = enlarge(root, panel);
  };
  let fitted = enlarge(root, panel);
  keepUp();
  const changes = new MutationObserver(() => {
    frame ||= requestAnimationFrame(keepUp);
  });
  for (const part of [panel, label ?? panel])
    changes.observe(part, { subtree: true, childList: true, characterData: true });
  const refit = () => {
    fitted = enlarge(root, panel);
  };
  addEventListener("resize", refit, { signal });
  // Another tab is another picture.
  panel.querySelector("[role=tablist]")?.addEventListener("click", refit, { signal });

  signal.addEventListener("abort", () => {
    changes.disconnect();
    cancelAnimationFrame(frame);
    strip.remove();
    panel.classList.remove("alone");
    delete root.dataset.alone;
  });
}

/**
 * A lesson's steps are on a slider, which it marks with `data-steps`.
 * @param {HTMLElement} panel @param {number} direction @returns {boolean}  Whether one moved.
 */
function nudge(panel, direction) {
  const slider = panel.querySelector(/** @type {"input"} */ ("[data-steps] input"));
  if (!slider || slider.value === (direction > 0 ? slider.max : slider.min)) return false;
  slider.valueAsNumber += direction;
  return slider.dispatchEvent(new Event("input"));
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
