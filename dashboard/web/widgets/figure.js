// @ts-check
// What goes around a figure from the server: its title, its hint and buttons that save it.

import { context } from "../shell/context.js";
import { attr, fill, h } from "../shell/dom.js";
import { rich, t } from "../shell/text.js";
import { button } from "./controls.js";
import { plotly } from "./plotly.js";

/** @typedef {{data: any[], layout: any}} Figure  In Plotly's format. */
/** @typedef {{width: number, height: number}} Size */

/**
 * @param {HTMLElement} plot  Needs a test id.
 * @param {(figure: Figure, size: Size) => unknown} render  Called when either changes.
 * @param {{hinted?: boolean}} [options]  False where several figures share one hint.
 */
export function framed(plot, render, { hinted = true } = {}) {
  const { signal } = context;
  const title = h("h3", { class: "grow" });
  const hint = hinted && h("p", { class: "note" });
  const savers = ["svg", "png"].map((format) =>
    button(format.toUpperCase(), () => saveAs(format), {
      class: "quiet tiny",
      title: t("figures.save", { format: format.toUpperCase() }),
      testid: `${plot.dataset.testid}-${format}`,
    }),
  );
  const frame = h("div", { class: "plot-frame" }, plot);
  const head = h("div", { class: "row" }, title, savers);
  const element = h("figure", { class: "chart" }, head, frame, hint);

  /** @type {Figure | null} */
  let figure = null;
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
    const heading = JSON.stringify(figure?.layout.meta);
    figure = next ?? null;
    element.classList.toggle("blank", !figure);
    if (!figure) return;
    const { name, values } = figure.layout.meta;
    if (heading !== JSON.stringify(figure.layout.meta)) {
      fill(title, rich(`figures.${name}.title`, values));
      if (hint) fill(hint, rich(`figures.${name}.hint`, values));
      attr(plot, { role: "img", "aria-label": title.textContent });
    }
    await draw();
  }

  /** @param {string} format */
  async function saveAs(format) {
    if (!figure) return;
    const { data, layout } = structuredClone(figure);
    layout.title = { text: title.innerHTML.replace(/<\/?var[^>]*>/g, ""), x: 0.02 };
    layout.margin = { l: 60, r: 30, t: 70, b: 50 };
    const options = { format, width: 900, height: 540, scale: format === "png" ? 2 : 1 };
    (await plotly()).downloadImage({ data, layout }, { ...options, filename: layout.meta.name });
  }

  return { element, show, saveAs };
}
