// @ts-check
// A chart of results, which Python lays out and Plotly draws. A trace is drawn by plot.js.

import { h } from "./h.js";
import { forXml } from "./downloads.js";
import { framed } from "./figure.js";

/** @typedef {{data: any[], layout: any}} Chart  In Plotly's format. */

const CONFIG = { displayModeBar: false, showTips: false };

/** Plotly is several megabytes, so only pages with charts fetch it.
 * @param {import("../state/lab.js").Lab} lab */
async function plotly({ site }) {
  await import(new URL("plotly.js", site?.routes).href);
  // Streamlit's own Plotly would take the same global, but the app never loads that one.
  return /** @type {any} */ (window).Plotly;
}

/**
 * @param {import("../state/lab.js").Lab} lab @param {string} testid @param {Chart} figure
 * @param {(picked: number[]) => void} [pick]  Given a clicked point's `customdata`.
 */
export function chart(lab, testid, figure, pick) {
  const plot = /** @type {HTMLElement & {on?: Function}} */ (h("div", { class: "plot", testid }));
  let drawn = false;

  /** @param {unknown} _ @param {import("./figure.js").Size} size */
  async function render(_, size) {
    const Plotly = await plotly(lab);
    if (lab.signal.aborted) return;
    const { data, layout } = structuredClone(figure); // Plotly writes into what it is given
    const first = !drawn;
    drawn = true;
    await Plotly.react(plot, { data, layout: { ...layout, ...size }, config: CONFIG });
    if (!first) return;
    plot.on?.("plotly_click", (/** @type {any} */ { points }) => {
      if (points[0].customdata) pick?.(points[0].customdata);
    });
    lab.signal.addEventListener("abort", () => Plotly.purge(plot));
  }

  const { element, show } = framed(lab, testid, [plot], render, async ({ name }, title, format) => {
    const { data, layout } = JSON.parse(JSON.stringify(figure), (_, value) =>
      typeof value === "string" ? forXml(value) : value,
    );
    layout.title = { text: forXml(title.innerHTML.replace(/<\/?var[^>]*>/g, "")), x: 0.02 };
    layout.margin = { l: 60, r: 30, t: 70, b: 50 };
    const options = { format, width: 900, height: 540, scale: format === "png" ? 2 : 1 };
    (await plotly(lab)).downloadImage({ data, layout }, { ...options, filename: name });
  });
  show(figure.layout.meta);
  return element;
}
