// @ts-check
// A figure drawn by Plotly.

import { context } from "../shell/context.js";
import { h } from "../shell/dom.js";
import { framed } from "./figure.js";
import { plotly } from "./plotly.js";

const CONFIG = { displayModeBar: false, showTips: false };

/** @param {string} testid @param {(picked: (number | null)[]) => void} [pick]  Given a click. */
export function chart(testid, pick) {
  const { signal } = context;
  const plot = /** @type {HTMLElement & {on?: Function}} */ (h("div", { class: "plot", testid }));
  plotly().catch(() => {}); // an early start; drawing tries again if it fails
  let drawn = "";

  return framed(plot, async ({ data, layout }, size) => {
    const Plotly = await plotly();
    // Plotly writes into what it is given, so it gets a copy; the text also shows a lack of change.
    const text = JSON.stringify({ data, layout: { ...layout, ...size } });
    if (text === drawn || signal.aborted) return;
    const first = !drawn;
    drawn = text;
    await Plotly.react(plot, { ...JSON.parse(text), config: CONFIG });
    if (!first) return;
    plot.on?.("plotly_click", (/** @type {any} */ { points }) => {
      if (points[0].customdata) pick?.(points[0].customdata);
    });
    signal.addEventListener("abort", () => Plotly.purge(plot));
  });
}
