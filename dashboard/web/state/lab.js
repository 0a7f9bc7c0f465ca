// @ts-check
// What a page and its widgets are given. No module holds state, so any number can stand side by side.

import { backendOn, Refusal } from "../backends/calls.js";
import { createTooltip } from "../ui/tooltip.js";
import { fill, h } from "../ui/h.js";
import { explainSymbols } from "../hosts/frame/glossary.js";
import { createText } from "./text.js";

/**
 * @typedef {"light" | "dark"} Theme
 * @typedef {Record<"page" | "card" | "text" | "muted" | "border" | "accent" | "negative" |
 *   "neutral" | "positive", string>} Palette
 *
 * @typedef {object} Setup  What page_setup.py gives every host.
 * @property {string} language
 * @property {Record<string, string>} languages
 * @property {Record<string, string>} catalogue
 * @property {Record<string, string>} symbols
 * @property {Record<Theme, Palette>} palettes
 * @property {string[]} lessons
 * @property {{pictureBytes: number, votesBytes: number}} limits
 *
 * @typedef {object} Site  The other pages, in a host that has some.
 * @property {URL} routes  Where scripts such as Plotly are.
 * @property {(page: string) => string} addressOf
 * @property {(page: string) => void} go
 * @property {(language: string) => void} setLanguage
 *
 * @typedef {object} Host
 * @property {string} page
 * @property {Setup} setup
 * @property {Theme} theme
 * @property {import("./store.js").Store} store
 * @property {import("../backends/calls.js").Transport} transport
 * @property {import("../backends/calls.js").Model} model
 * @property {import("./notices.js").Notices} notices
 * @property {AbortSignal} signal  Aborts when the page closes; every listener hangs on it.
 * @property {Site} [site]
 * @property {boolean} [isEmbedded]  Keys and dropped files then count only within its own box.
 *
 * @typedef {object} Offers  What a page can do for a lecturer. It fills this in as it is built.
 * @property {(direction: number) => void} [step]
 * @property {() => import("../hosts/frame/slides.js").Slides | null} [slides]
 *
 * @typedef {ReturnType<typeof createLab>} Lab
 */

/** @param {Host} host */
export function createLab({
  page,
  setup,
  theme,
  store,
  transport,
  model,
  notices,
  signal,
  site,
  isEmbedded,
}) {
  const colours = setup.palettes[theme];
  const root = h("div", {
    class: "lab",
    lang: setup.language,
    style: `color-scheme:${theme}`,
    tabindex: -1, // or a click would focus the host's frame, which any key then outlines
    "data-theme": theme,
    "data-page": page,
    "data-pending": 0,
  });
  for (const [name, colour] of Object.entries(colours)) root.style.setProperty(`--${name}`, colour);
  // Digits lie on black in both themes, so what is drawn over them takes the dark theme's colours.
  for (const [name, colour] of Object.entries(setup.palettes.dark))
    root.style.setProperty(`--${name}-on-black`, colour);
  signal.addEventListener("abort", () => root.remove());

  const text = createText(setup);
  /** Until it is closed or replaced, or the user does something else. @param {string} [message] */
  const notify = (message) => notices.show("notice", message, { label: text.t("shell.close") });

  return {
    store: {
      ...store,
      /** @template T @param {() => T} pick @param {(value: T) => void} react */
      watch: (pick, react, until = signal) => store.watch(pick, react, until),
      /** The same without the first call. @param {() => unknown} pick @param {() => void} react */
      watchChanges(pick, react, until = signal) {
        let calls = 0;
        store.watch(pick, () => calls++ && react(), until);
      },
    },
    text,
    backend: backendOn(transport, model.name),
    model,
    page,
    setup,
    theme,
    colours,
    root,
    signal,
    site,
    offers: /** @type {Offers} */ ({}),
    /** Where to listen for keys and dropped files. */
    events: /** @type {HTMLElement} */ (isEmbedded ? root : document.documentElement),
    /** Makes the ids of its elements unlike those of any other on the page. */
    id: Math.random().toString(36).slice(2),
    tooltip: createTooltip(root, signal),
    notices,
    notify,
    /** For `catch`: tell the user why. @param {unknown} error */
    report(error) {
      if (!(error instanceof Refusal)) throw error;
      notify(text.explain(error));
    },
  };
}

/**
 * Fill a lab's root, and say that it is ready.
 * @param {Lab} lab @param {...import("../ui/h.js").Child} content
 */
export function present(lab, ...content) {
  const { root, store, notices } = lab;
  fill(root, ...content, notices.element);
  explainSymbols(lab);
  // A notice is about the last thing that the user did, so the next thing takes it away.
  store.watchChanges(
    () => ({ ...store.view, drawing: false }),
    () => lab.notify(),
  );
  root.dataset.ready = "";
}
