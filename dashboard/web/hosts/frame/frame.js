// @ts-check
// What stands around every page, in every host.

import { createLab } from "../../state/lab.js";
import { h, LabContext } from "../../ui/h.js";
import { Dialog, Notices, Tooltip } from "../../ui/overlays.js";
import { render } from "../../vendor/preact.js";
import { Alone } from "./alone.js";
import { useGlossary } from "./glossary.js";
import { useGestures, useKeys } from "./keys.js";

/**
 * Show a page until the host's `closed` aborts.
 * @param {ParentNode} parent @param {import("../../state/lab.js").Host} host
 * @param {import("../../ui/h.js").Children} content
 * @param {string | null} [panel]  To show alone.
 */
export function mountPage(parent, host, content, panel) {
  const { setup, theme, page } = host;
  // With no tabIndex a click would focus the host's frame, which any key then outlines.
  const attributes = { className: "lab", lang: setup.language, tabIndex: -1 };
  const root = Object.assign(document.createElement("div"), attributes);
  Object.assign(root.dataset, { theme, page, pending: 0 });
  root.style.colorScheme = theme;
  for (const [name, colour] of Object.entries(setup.palettes[theme]))
    root.style.setProperty(`--${name}`, colour);
  // Digits lie on black in both themes, so what is drawn over them takes the dark theme's colours.
  for (const [name, colour] of Object.entries(setup.palettes.dark))
    root.style.setProperty(`--${name}-on-black`, colour);

  const lab = createLab(host, root);
  if (panel) lab.alone.value = { name: panel, isPresented: false };
  host.closed.addEventListener("abort", () => {
    render(null, root);
    root.remove();
  });
  parent.append(root);
  render(h(LabContext.Provider, { value: lab }, content, h(Surroundings)), root);
  root.dataset.ready = "";
  return lab;
}

function Surroundings() {
  useGestures();
  useKeys();
  useGlossary();
  return [h(Alone), h(Dialog), h(Tooltip), h(Notices)];
}
