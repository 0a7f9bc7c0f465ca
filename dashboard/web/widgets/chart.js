// @ts-check
// A Plotly figure from the server, with its title, its hint and buttons that save it.

import { context } from "../shell/context.js";
import { attr, fill, h } from "../shell/dom.js";
import { rich, t } from "../shell/text.js";
import { button } from "./controls.js";

/** @typedef {{data: object[], layout: any}} Figure */

const CONFIG = { displayModeBar: false, showTips: false };

/** @type {Promise<any> | undefined} */
let loading;

/** Plotly is several megabytes, so only pages with charts fetch it. */
function plotly() {
  loading ??= new Promise((resolve, reject) => {
    // Streamlit's own Plotly would take the same global, but the app never loads that one.
    const onload = () => resolve(/** @type {any} */ (window).Plotly);
    const onerror = (/** @type {Event} */ event) => {
      loading = undefined;
      reject(event);
    };
    document.head.append(
      h("script", { src: `${context.setup.base}lab/plotly.js`, onload, onerror }),
    );
  });
  return loading;
}

/** @param {string} testid @param {(picked: (number | null)[]) => void} [pick]  Given a click. */
export function chart(testid, pick) {
  const { signal } = context;
  plotly().catch(() => {}); // an early start; `draw` tries again if it fails
  const plot = /** @type {HTMLDivElement & {on?: Function}} */ (
    h("div", { class: "plot", testid })
  );
  const title = h("h3", { class: "grow" });
  const hint = h("p", { class: "note" });
  const savers = ["svg", "png"].map((format) =>
    button(format.toUpperCase(), () => saveAs(format), {
      class: "quiet tiny",
      title: t("figures.save", { format: format.toUpperCase() }),
      testid: `${testid}-${format}`,
    }),
  );
  const frame = h("div", { class: "plot-frame" }, plot);
  const element = h(
    "figure",
    { class: "chart" },
    h("div", { class: "row" }, title, savers),
    frame,
    hint,
  );

  /** @type {Figure | null} */
  let figure = null;
  let drawn = "";
  let size = { width: 0, height: 0 };

  async function draw() {
    const Plotly = await plotly();
    if (!figure || !size.width || signal.aborted) return;
    // Plotly writes into what it is given, so it gets a copy; the text also shows a lack of change.
    const text = JSON.stringify({ data: figure.data, layout: { ...figure.layout, ...size } });
    if (text === drawn) return;
    const first = !drawn;
    drawn = text;
    await Plotly.react(plot, { ...JSON.parse(text), config: CONFIG });
    if (!first) return;
    plot.on?.("plotly_click", (/** @type {any} */ { points }) => {
      if (points[0].customdata) pick?.(points[0].customdata);
    });
    signal.addEventListener("abort", () => Plotly.purge(plot));
  }

  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width) return; // its tab is closed
    size = { width: contentRect.width, height: contentRect.height };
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
      fill(hint, rich(`figures.${name}.hint`, values));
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
