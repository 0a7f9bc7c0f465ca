// @ts-check
// A short walk through the home page. The page stays usable underneath it.

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/h.js";

const STOPS = {
  draw: '[data-testid="draw-canvas"]',
  seen: ".seen",
  links: '[data-testid="coupling"]',
  step: ".stepper",
  pose: ".sliders",
};

/** @param {import("./lab.js").Lab} lab */
export function startTour({ root, text: { rich, t } }) {
  if (root.querySelector(".tour")) return;
  const stops = Object.entries(STOPS);
  const card = h("div", { class: "tour", role: "dialog", "aria-label": t("tour.start") });
  card.addEventListener("keydown", (event) => event.key === "Escape" && show(stops.length));
  root.append(card);
  show(0);

  /** @param {number} index */
  function show(index) {
    root.querySelector(".toured")?.classList.remove("toured");
    if (index === stops.length) {
      card.remove();
      root.querySelector(/** @type {"button"} */ ('[data-testid="tour"]'))?.focus();
      return;
    }
    const [name, selector] = stops[index];
    const target = root.querySelector(selector);
    target?.classList.add("toured");
    target?.scrollIntoView({ block: "nearest" });
    const last = index === stops.length - 1;
    const next = button(t(last ? "tour.done" : "tour.next"), () => show(index + 1), {
      class: "primary",
      testid: "tour-next",
    });
    fill(
      card,
      h("p", { "aria-live": "polite" }, rich(`tour.stops.${name}`)),
      h(
        "div",
        { class: "row" },
        h("span", { class: "note grow" }, `${index + 1} / ${stops.length}`),
        button(t("tour.skip"), () => show(stops.length), { class: "quiet", testid: "tour-skip" }),
        next,
      ),
    );
    next.focus({ preventScroll: true });
  }
}
