// @ts-check
// A chart of results, which Python lays out and Plotly draws. A trace is drawn by plot.js.

import { h, useEffect, useLab, useRef, useSize } from "./h.js";
import { Titled } from "./plot.js";

/** @typedef {{data: any[], layout: any}} Chart  In Plotly's format. */

const CONFIG = { displayModeBar: false, showTips: false };

/** Plotly is several megabytes, so only pages with charts fetch it. @param {import("./h.js").Lab} lab */
async function plotly({ site }) {
  await import(new URL("plotly.js", site?.routes).href);
  // Streamlit's own Plotly would take the same global, but the app never loads that one.
  return /** @type {any} */ (window).Plotly;
}

/** `pick` is given a clicked point's `customdata`.
 * @param {{chart: Chart, testid: string, pick?: (picked: number[]) => void}} props */
export function PlotlyChart({ chart, testid, pick }) {
  const lab = useLab();
  const [frame, size] = useSize();
  const [ref, picker] = [useRef(/** @type {any} */ (null)), useRef(pick)];
  picker.current = pick;

  async function draw() {
    const [Plotly, element] = [await plotly(lab), ref.current];
    if (!element) return;
    const { data, layout } = structuredClone(chart); // Plotly writes into what it is given
    await Plotly.react(element, { data, layout: { ...layout, ...size }, config: CONFIG });
    element.removeAllListeners?.("plotly_click");
    element.on?.("plotly_click", (/** @type {any} */ { points: [{ customdata }] }) => {
      if (customdata) picker.current?.(customdata);
    });
  }
  useEffect(() => void (size.width && draw()), [chart, size]);
  useEffect(() => {
    const element = ref.current;
    return () => /** @type {any} */ (window).Plotly?.purge(element);
  }, []);
  return h(Titled, { heading: chart.layout.meta, frame }, h("div", { ref, class: "plot", testid }));
}
