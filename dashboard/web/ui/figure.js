// @ts-check
// What goes around any figure: its title, its hint and buttons that save it.

import { attr, fill, h } from "./h.js";
import { same } from "../maths/same.js";
import { button } from "./controls.js";

/**
 * @typedef {{width: number, height: number}} Size
 * @typedef {{name: string, values?: Record<string, string | number>}} Heading
 *   Its words are `figures.NAME.title` and, if there is one, `figures.NAME.hint`.
 */

/**
 * @template {Heading} Figure
 * @param {import("../state/lab.js").Lab} lab @param {string} testid @param {Element[]} layers
 * @param {(figure: Figure, size: Size) => unknown} render  Called when either changes.
 * @param {((figure: Figure, title: HTMLElement, format: string) => unknown) | null} save
 */
export function framed({ text, signal }, testid, layers, render, save) {
  const title = h("h3", { class: "grow" });
  const hint = h("p", { class: "note" });
  const savers = (save ? ["svg", "png"] : []).map((format) =>
    button(format.toUpperCase(), () => saveAs(format), {
      class: "quiet tiny",
      title: text.t("figures.save", { format: format.toUpperCase() }),
      testid: `${testid}-${format}`,
    }),
  );
  const frame = h("div", { class: "plot-frame", role: "img" }, layers);
  const head = h("div", { class: "row" }, title, savers);
  const element = h("figure", { class: "chart" }, head, frame, hint);

  /** @type {Figure | null} */
  let figure = null;
  /** @type {Heading | null} */
  let heading = null;
  let size = { width: 0, height: 0 };
  const draw = () => figure && size.width && !signal.aborted && render(figure, size);

  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return; // its tab is closed
    size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
    draw();
  });
  observer.observe(frame);
  signal.addEventListener("abort", () => observer.disconnect());

  /** @param {Figure | null | undefined} next */
  async function show(next) {
    figure = next ?? null;
    element.classList.toggle("blank", !figure);
    attr(frame, { "aria-hidden": !figure });
    if (!figure) return;
    const { name, values } = figure;
    if (!same(heading, { name, values })) {
      heading = { name, values };
      fill(title, text.rich(`figures.${name}.title`, values));
      fill(hint, text.has(`figures.${name}.hint`) && text.rich(`figures.${name}.hint`, values));
      attr(frame, { "aria-label": title.textContent });
    }
    await draw();
  }

  const saveAs = (/** @type {string} */ format) => figure && save?.(figure, title, format);
  show(null);
  return { element, show, saveAs };
}
