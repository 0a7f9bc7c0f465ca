// @ts-check
// What a page and its views are given. No module holds state, so any number can stand side by side.

import { backendOn, Refusal } from "../backends/calls.js";
import { signal } from "../vendor/preact.js";
import { createText } from "./text.js";

/**
 * @typedef {"light" | "dark"} Theme
 * @typedef {Record<"page" | "card" | "text" | "muted" | "border" | "accent" | "negative" |
 *   "neutral" | "positive", string>} Palette
 * @typedef {import("preact").ComponentChildren} Children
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
 * @property {AbortSignal} closed  Aborts when the page closes.
 * @property {Site} [site]
 * @property {string | null} [served]  The model that a view with no choice of its own stands for.
 * @property {string} [network]  The name of what answers, on a page that uses no model of the picker.
 * @property {boolean} [isInCell]  Keys and dropped files then count only within its own box.
 *
 * @typedef {object} Steps  What the arrows, Play, a clicker and a GIF go through.
 * @property {number} position
 * @property {number} last
 * @property {(position: number) => void} go
 * @property {string} label  Of the position.
 * @property {number} pace  Of Play, in milliseconds.
 * @property {number} [stride]  How far Shift and an arrow go.
 * @property {boolean} [isKept]  Present begins where the user is, and not at the first step.
 * @property {string} [caption]  What a saved picture says of its origin, if more than the label.
 *
 * @typedef {object} Slides  What one panel shows in turn. Each slide may have steps of its own.
 * @property {string} panel
 * @property {number} position
 * @property {number} last
 * @property {(position: number) => void} go
 * @property {string} label
 * @property {string} notes  For the speaker.
 *
 * @typedef {ReturnType<typeof createLab>} Lab
 */

/** @param {Host} host @param {HTMLElement} root */
export function createLab({ transport, isInCell, ...host }, root) {
  const { store, setup, notices } = host;
  const text = createText(setup);
  const backend = backendOn(transport, host.model, store.view.file);
  backend.name = host.network ?? backend.name;
  const counts = { pending: 0, settling: 0 };

  return {
    ...host,
    view: store.view,
    act: store.act,
    text,
    t: text.t,
    rich: text.rich,
    backend,
    can: backend.can,
    colours: setup.palettes[host.theme],
    root,
    /** Where to listen for keys and dropped files. */
    events: isInCell ? root : root.ownerDocument.documentElement,
    /** Makes the ids of its elements unlike those of any other on the page. */
    id: Math.random().toString(36).slice(2),

    // What is on the screen only for the moment, and so is no part of the view.
    isPenDown: signal(false),
    isPlaying: signal(false),
    /** The voter under the pointer. */
    pointed: signal(/** @type {number | null} */ (null)),
    tooltip: signal(/** @type {{x: number, y: number, content: Children} | null} */ (null)),
    dialog: signal(/** @type {{title: Children, content: Children} | null} */ (null)),
    steps: signal(/** @type {Steps | null} */ (null)),
    slides: signal(/** @type {Slides | null} */ (null)),
    /** The page's panels in reading order. A still one looks the same at every step. */
    panels: signal(/** @type {{name: string, isStill: boolean}[]} */ ([])),
    /** The panel that is shown alone, to a class or in someone else's page. */
    alone: signal(/** @type {{name: string, isPresented: boolean} | null} */ (null)),

    notify: notices.notify,
    /** For `catch`: tell the user why. @param {unknown} error */
    report(error) {
      if (!(error instanceof Refusal)) throw error;
      notices.notify(text.explain(error));
    },
    /** These counts tell assistive technology, the tests and the benchmarks when the page is at rest.
     * @param {keyof typeof counts} name @param {number} change */
    count(name, change) {
      counts[name] += change;
      root.dataset[name] = String(counts[name]);
      const isBusy = String(counts.pending + counts.settling > 0);
      if (root.getAttribute("aria-busy") !== isBusy) root.setAttribute("aria-busy", isBusy);
    },
  };
}
