// @ts-check
// What the page that is open knows about its surroundings. `mount` fills it in.

/**
 * @typedef {object} Setup  What shell.py sends.
 * @property {string} page
 * @property {string[]} lessons
 * @property {string} base
 * @property {string} language
 * @property {Record<string, string>} languages
 * @property {Record<string, string>} text
 * @property {import("./store.js").View} defaults
 * @property {{points: number, iterations: number, pictureBytes: number, votesBytes: number,
 *   change: Record<string, [number, number]>}} limits
 *
 * @typedef {{pixels: string, label: number}} Sample
 *
 * @typedef {object} Model  The reply to "about".
 * @property {string} name
 * @property {string[]} models
 * @property {string[]} names
 * @property {number} dimensions
 * @property {number} size
 * @property {number} window
 * @property {number} grid
 * @property {number} types
 * @property {number} capsules
 * @property {number} iterations
 * @property {Sample[]} clear
 * @property {Sample[]} hard
 *
 * @typedef {object} Context
 * @property {Setup} setup
 * @property {Model} model
 * @property {"light" | "dark"} theme
 * @property {HTMLElement} root
 * @property {AbortSignal} signal  Aborts when the page closes; every listener hangs on it.
 * @property {(name: "page" | "language", value: string) => void} tellStreamlit
 * @property {() => void} reopen
 */

export const context = /** @type {Context} */ ({});

/** One of the palette's colours, for drawing on a canvas. @param {string} name */
export function colour(name) {
  return getComputedStyle(context.root).getPropertyValue(`--${name}`).trim();
}
