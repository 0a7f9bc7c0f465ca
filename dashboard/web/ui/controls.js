// @ts-check
// Buttons, choices, sliders and tabs.

import { fixed } from "../maths/format.js";
import { clamp } from "../maths/numbers.js";
import { knob } from "../state/knobs.js";
import { classes, h, useLab, useRef } from "./h.js";

/**
 * @typedef {import("./h.js").Children} Children
 * @typedef {import("./h.js").Attributes} Attributes
 */

const SIDEWAYS = 4; // pixels

/**
 * A button that is `dimmed` does nothing, but unlike a disabled one it keeps the keyboard's focus.
 * @param {Children} label @param {() => unknown} press @param {Attributes} [attributes]
 */
export const button = (label, press, { dimmed, ...attributes } = {}) =>
  h(
    "button",
    { type: "button", onclick: () => dimmed || press(), "aria-disabled": dimmed, ...attributes },
    label,
  );

/** A button whose label is a sign, and which so needs a name.
 * @param {string} sign @param {string} name @param {() => unknown} press @param {Attributes} [more] */
export const signButton = (sign, name, press, more) =>
  button(sign, press, { title: name, "aria-label": name, ...more });

/**
 * @template T
 * @param {string} label @param {(readonly [T, string | number])[]} options  Values and their words.
 * @param {T} chosen @param {(value: T) => void} choose @param {Attributes} [attributes]
 */
export function select(label, options, chosen, choose, attributes) {
  /** @param {{target: HTMLSelectElement}} event */
  const onchange = ({ target }) => choose(options[target.selectedIndex][0]);
  return h(
    "select",
    { "aria-label": label, value: String(chosen ?? ""), onchange, ...attributes },
    options.map(([value, words]) => h("option", { value: String(value ?? "") }, words)),
  );
}

/** A control after its name. @param {Children} name @param {...Children} control */
export const labelled = (name, ...control) => h("label", { class: "row" }, name, ...control);

/** @param {Children} label @param {boolean} checked @param {(on: boolean) => void} set
 * @param {Attributes} [attributes] */
export const checkbox = (label, checked, set, attributes) =>
  h(
    "label",
    { class: "check" },
    h("input", { type: "checkbox", checked, onchange: () => set(!checked), ...attributes }),
    h("span", {}, label),
  );

/**
 * One choice among a few.
 * @template T
 * @param {string} label @param {(readonly [T, Children])[]} options @param {T} chosen
 * @param {(value: T) => void} choose @param {string} testid
 */
export const segments = (label, options, chosen, choose, testid) =>
  h(
    "div",
    { class: "segments", role: "group", "aria-label": label },
    options.map(([value, words]) =>
      button(words, () => choose(value), {
        testid: `${testid}-${value}`,
        "aria-pressed": value === chosen,
      }),
    ),
  );

/**
 * @typedef {object} SliderProps
 * @property {Children} label
 * @property {number} value
 * @property {(value: number) => void} set
 * @property {number} min
 * @property {number} max
 * @property {number} [step]
 * @property {number} [rest]  The track is filled from here to the thumb.
 * @property {Children} [readout]
 * @property {boolean} [disabled]
 * @property {string} testid
 */

/** @param {SliderProps} props */
export function Slider({ label, value, set, rest, readout = fixed(value), step = 0.01, ...input }) {
  const { min, max } = input;
  const ends = [rest ?? 0, value].map((end) => (clamp(end, min, max) - min) / (max - min) || 0);
  const style = `--from:${Math.min(...ends)};--to:${Math.max(...ends)}`;
  return h(
    "label",
    { class: "slider" },
    h("span", {}, label),
    h("span", { class: "readout", "aria-hidden": true }, readout),
    h("input", { type: "range", step, ...input, value, style, ...useSliding(value, set) }),
  );
}

/** @param {{knob: import("../state/knobs.js").Knob, label: Children,
 *   format?: (value: number) => string}} props */
export function KnobSlider({ knob: { name, get, set, min, max, step }, label, format = fixed }) {
  const value = get();
  return h(Slider, { label, value, set, min, max, step, readout: format(value), testid: name });
}

/**
 * A browser moves a slider as soon as a finger lands on it, even one that goes on to scroll. So a
 * touch counts only once it has moved sideways, or has lifted as a tap.
 * @param {number} value @param {(value: number) => void} set
 */
function useSliding(value, set) {
  const landed = useRef(/** @type {{x: number, y: number, value?: number} | null} */ (null));
  function accept() {
    const wanted = landed.current?.value;
    landed.current = null;
    if (wanted !== undefined) set(wanted);
  }
  return {
    /** @param {{target: HTMLInputElement}} event */
    oninput({ target }) {
      if (!landed.current) return set(target.valueAsNumber);
      landed.current.value = target.valueAsNumber;
      target.valueAsNumber = value;
    },
    /** @param {PointerEvent} event */
    onpointerdown({ pointerType, x, y }) {
      landed.current = pointerType === "touch" ? { x, y } : null;
    },
    /** @param {PointerEvent} event */
    onpointermove({ x, y }) {
      const from = landed.current;
      if (from && Math.abs(x - from.x) > SIDEWAYS + Math.abs(y - from.y)) accept();
    },
    onpointerup: accept, // a swipe that scrolls ends in "pointercancel"
    ontouchend() {
      landed.current = null;
    },
  };
}

/** The open tab's content is the children.
 * @param {{titles: Record<string, string>, chosen: string, choose: (name: string) => void,
 *   children?: Children}} props */
export function Tabs({ titles, chosen, choose, children }) {
  const { id } = useLab();
  const names = Object.keys(titles);
  /** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
  function onkeydown(event) {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move) return;
    event.preventDefault();
    const next = (names.indexOf(chosen) + move + names.length) % names.length;
    /** @type {HTMLElement} */ (event.currentTarget.children[next]).focus();
    choose(names[next]);
  }
  const tabs = names.map((name) =>
    button(titles[name], () => choose(name), {
      id: `tab-${name}-${id}`,
      role: "tab",
      testid: `tab-${name}`,
      "aria-selected": name === chosen,
      tabindex: name === chosen ? 0 : -1,
    }),
  );
  const panel = { role: "tabpanel", "aria-labelledby": `tab-${chosen}-${id}`, key: chosen };
  return [
    h("div", { class: "tabs", role: "tablist", onkeydown }, tabs),
    h("div", { class: "tab-panel", ...panel }, children),
  ];
}

/** A bar that is filled to a share of its length. @param {number} share @param {string} [kind] */
export const gauge = (share, kind) =>
  h(
    "span",
    { class: classes("gauge", kind) },
    h("i", { style: `transform:scaleX(${share || 0})` }),
  );

/** What one click opens. @param {Children} title @param {...Children} content */
export const folded = (title, ...content) =>
  h("details", { class: "folded" }, h("summary", {}, title), ...content);

/** The same for content that is dear to draw, and so is drawn only while it is open. The view says
 * whether it is, so links and Undo hold that. @param {{name: string, title: Children, children?: Children}} props */
export function Fold({ name, title, children }) {
  const { get, set } = knob(useLab(), name, 0, 0, 1);
  const open = get() === 1;
  /** @param {Event} event */
  function onclick(event) {
    event.preventDefault();
    set(open ? 0 : 1);
  }
  const summary = h("summary", { onclick, class: "unsaved", testid: name }, title);
  return h("details", { class: "folded", open }, summary, open && children);
}
