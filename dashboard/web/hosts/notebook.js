// @ts-check
// A notebook's cell as a host, through anywidget. hosts/notebook.py is the other side.

import { fromView, kernelTransport } from "../backends/kernel.js";
import { h } from "../ui/h.js";
import { capsuleControls } from "../views/capsule.js";
import { embed } from "./embed.js";

/** @param {{model: import("../backends/kernel.js").Comm, el: HTMLElement}} view */
export function render({ model: comm, el }) {
  // Without this attribute, JupyterLab takes the arrows, and a typed digit makes the cell a heading.
  const box = h("div", { "data-lm-suppress-shortcuts": "true" });
  el.append(box);
  const transport = kernelTransport(comm, (isWaiting) => {
    page.notices.element.dataset.connection = isWaiting ? "lost" : "open";
    page.notices.show("connection", isWaiting && page.text().t("hosts.waiting"));
  });
  // A shadow root keeps our styles in, and the notebook's out.
  const page = embed(box.attachShadow({ mode: "open" }), fromView(comm.get("opening")), {
    theme: notebookTheme(el),
    isEmbedded: true,
    transport,
    more: pose,
  });

  // The theme can be read only once the cell is on the page, and notebooks change it by attributes.
  const follow = () => el.isConnected && page.setTheme(notebookTheme(el));
  const [placed, themed] = [new ResizeObserver(follow), new MutationObserver(follow)];
  placed.observe(el);
  for (const element of [document.documentElement, document.body])
    themed.observe(element, { attributes: true });
  return () => {
    placed.disconnect();
    themed.disconnect();
    page.close();
  };
}

/** Each kind of notebook names its themes differently, but light text always means a dark one.
 * @param {HTMLElement} el */
function notebookTheme(el) {
  const [, green] = getComputedStyle(el.isConnected ? el : document.body).color.split(",");
  return Number(green) > 128 ? "dark" : "light";
}

/** @param {import("../state/lab.js").Lab} lab @param {import("../views/routing/subject.js").Subject} subject */
function pose(lab, subject) {
  if (lab.store.view.file || lab.model.isOwn) return null; // these have no decoder
  const capsule = capsuleControls(lab, subject.trace);
  return h(
    "div",
    { class: "posing" },
    h("div", { class: "decoded" }, capsule.original, capsule.changed),
    h("div", { class: "stack" }, capsule.bar, capsule.sliders),
  );
}
