// @ts-check

import { context } from "../shell/context.js";
import { h } from "../shell/dom.js";

/** @type {Promise<any> | undefined} */
let loading;

/** Plotly is several megabytes, so only pages with charts fetch it. */
export function plotly() {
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
