// @ts-check
// A notebook's cell as a host, through anywidget. hosts/notebook.py is the other side.

import { fromView, kernelTransport } from "../backends/kernel.js";
import { h, stack, useLab } from "../ui/h.js";
import { CapsuleBar, CapsuleSliders, Decoded, useCapsule } from "../views/capsule.js";
import { embed } from "./embed.js";

/** @param {{model: import("../backends/kernel.js").Comm, el: HTMLElement}} view
 * @param {import("./embed.js").Options["page"]} [shown] */
export function render({ model: comm, el }, shown) {
  // Without this attribute, JupyterLab takes the arrows, and a typed digit makes the cell a heading.
  const box = document.createElement("div");
  box.dataset.lmSuppressShortcuts = "true";
  el.append(box);
  const transport = kernelTransport(comm, (isWaiting) => {
    page.notices.connection.value = isWaiting ? "waiting" : "open";
  });
  // A shadow root keeps our styles in, and the notebook's out.
  const page = embed(box.attachShadow({ mode: "open" }), fromView(comm.get("opening")), {
    theme: notebookTheme(el),
    isInCell: true,
    transport,
    page: shown,
    more: ({ trace }) => useLab().can.decode && h(Posing, { trace }),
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

/** @param {{trace: import("../maths/trace.js").Trace | null}} props */
function Posing({ trace }) {
  const capsule = useCapsule(trace);
  const sliders = stack(h(CapsuleBar, { capsule }), h(CapsuleSliders, { capsule }));
  return h("div", { class: "posing" }, h(Decoded, { capsule }), sliders);
}
