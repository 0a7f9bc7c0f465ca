// @ts-check
// Buttons, switches, sliders and tabs. Those that take a `get` keep themselves in step with the view.

import { attr, fill, h } from "./h.js";
import { fixed } from "../maths/format.js";

/** @typedef {import("../state/lab.js").Lab} Lab */
/** @typedef {import("./h.js").Child} Child */
/** @typedef {import("./h.js").Attributes} Attributes */

const SIDEWAYS = 4; // pixels

/** @param {Child} label @param {() => unknown} onclick @param {Attributes} [attributes] */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick: () => onclick(), ...attributes }, label);

/**
 * Unlike `disabled`, this leaves the keyboard's focus where it is. The button's action must be
 * harmless meanwhile.
 * @param {Lab} lab @param {HTMLElement} control @param {() => boolean} isUseless
 */
export function dimWhen({ store }, control, isUseless) {
  store.watch(isUseless, (useless) => attr(control, { "aria-disabled": useless }));
  return control;
}

/** @param {string} label @param {(value: string) => void} choose @param {Attributes} [attributes] */
export function select(label, choose, attributes = {}) {
  const element = h("select", { "aria-label": label, ...attributes });
  element.addEventListener("change", () => choose(element.value));
  let shown = "";
  /** @param {(string | number)[][]} options  Pairs of value and text. @param {unknown} chosen */
  function show(options, chosen) {
    if (shown !== JSON.stringify(options)) {
      shown = JSON.stringify(options);
      fill(
        element,
        options.map(([value, text]) => h("option", { value: String(value) }, text)),
      );
    }
    element.value = String(chosen);
  }
  return { element, show };
}

/**
 * @param {Lab} lab @param {Child} label @param {() => boolean} get @param {(on: boolean) => void} set
 * @param {Attributes} [attributes]
 */
export function checkbox({ store }, label, get, set, attributes = {}) {
  const box = h("input", { type: "checkbox", onchange: () => set(box.checked), ...attributes });
  store.watch(get, (on) => {
    box.checked = on;
  });
  return h("label", { class: "check" }, box, h("span", {}, label));
}

/**
 * One choice among a few.
 * @template T
 * @param {Lab} lab @param {string} label @param {[T, Child][]} options @param {() => T} get
 * @param {(value: T) => void} set @param {string} testid
 */
export function segments({ store }, label, options, get, set, testid) {
  const buttons = options.map(([value, text]) => {
    const choice = button(text, () => set(value), { testid: `${testid}-${value}` });
    store.watch(get, (chosen) => attr(choice, { "aria-pressed": chosen === value }));
    return choice;
  });
  return h("div", { class: "segments", role: "group", "aria-label": label }, buttons);
}

/**
 * @typedef {object} SliderOptions
 * @property {Child} label
 * @property {number} min
 * @property {number} max
 * @property {number} [step]
 * @property {number} [rest]  The track is filled from here to the thumb.
 * @property {() => number} get
 * @property {(value: number) => void} set
 * @property {((value: number) => string) | null} [format]  Null leaves the readout to the caller.
 * @property {string} testid
 */

/** @param {Lab} lab @param {SliderOptions} options */
export function slider(
  { store },
  { label, min, max, step = 0.01, rest = min, get, set, format = fixed, testid },
) {
  const input = h("input", { type: "range", min, max, step, testid });
  onSlide(input, get, set);
  const readout = h("span", { class: "readout", "aria-hidden": true });
  store.watch(get, (value) => {
    input.valueAsNumber = value;
    const ends = [rest, input.valueAsNumber].map((end) => (end - min) / (max - min));
    input.style.setProperty("--from", String(Math.min(...ends)));
    input.style.setProperty("--to", String(Math.max(...ends)));
    if (format) readout.textContent = format(value);
  });
  const element = h("label", { class: "slider" }, h("span", {}, label), readout, input);
  return { element, input, readout };
}

/**
 * A browser moves a slider as soon as a finger lands on it, even one that goes on to scroll. So a
 * touch counts only once it has moved sideways, or has lifted as a tap.
 * @param {HTMLInputElement} input @param {() => number} get @param {(value: number) => void} set
 */
function onSlide(input, get, set) {
  /** @type {{x: number, y: number, value: number | null} | null} */
  let landed = null;
  function accept() {
    const value = landed?.value ?? null;
    landed = null;
    if (value !== null) set(value);
  }
  input.addEventListener("input", () => {
    if (!landed) return set(input.valueAsNumber);
    landed.value = input.valueAsNumber;
    input.valueAsNumber = get();
  });
  input.addEventListener("pointerdown", ({ pointerType, x, y }) => {
    landed = pointerType === "touch" ? { x, y, value: null } : null;
  });
  input.addEventListener("pointermove", ({ x, y }) => {
    if (landed && Math.abs(x - landed.x) > SIDEWAYS + Math.abs(y - landed.y)) accept();
  });
  input.addEventListener("pointerup", accept); // a swipe that scrolls ends in "pointercancel"
  input.addEventListener("touchend", () => {
    landed = null;
  });
}

/**
 * Views that open one at a time. Each is built when it is first opened.
 * @param {Lab} lab
 * @param {{name: string, title: string, build: (isOpen: () => boolean) => Node}[]} views
 * @param {() => string} get @param {(name: string) => void} set
 */
export function tabs({ store, id: labId }, views, get, set) {
  const list = h("div", { class: "tabs", role: "tablist" });
  const panels = views.map(({ name, title, build }, index) => {
    const id = `tab-${name}-${labId}`;
    const tab = button(title, () => set(name), { id, role: "tab", testid: `tab-${name}` });
    const panel = h("div", { class: "tab-panel", role: "tabpanel", "aria-labelledby": id });
    tab.addEventListener("keydown", (event) => {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move) return;
      event.preventDefault();
      const neighbour = /** @type {HTMLElement} */ (
        [...list.children].at((index + move) % views.length)
      );
      neighbour.focus();
      neighbour.click();
    });
    list.append(tab);
    const isOpen = () => get() === name;
    store.watch(isOpen, (open) => {
      attr(tab, { "aria-selected": open, tabindex: open ? 0 : -1 });
      panel.hidden = !open;
      if (open && !panel.hasChildNodes()) panel.append(build(isOpen));
    });
    return panel;
  });
  return h("section", { class: "card tabbed", "data-panel": "views" }, list, panels);
}
