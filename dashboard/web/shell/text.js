// @ts-check
// Strings from the catalogue, and numbers as they are shown.

import { context } from "./context.js";

/** @typedef {Record<string, string | number | Node>} Values */

/** By their source, since the pen asks for the same few strings in every frame.
 * @type {Map<string, DocumentFragment>} */
const parsed = new Map();

/** @param {string} source */
function parse(source) {
  const template = document.createElement("template");
  template.innerHTML = source.replace(/\{(\w+)\}/g, '<slot name="$1"></slot>');
  parsed.set(source, template.content);
  return template.content;
}

/**
 * A catalogue string as nodes. Its own markup is parsed first, so that values stay text.
 * @param {string} key @param {Values} [values]
 */
export function rich(key, values = {}) {
  const source = context.setup.text[key];
  if (source === undefined) throw new Error(`The catalogue has no ${key}`);
  const nodes = document.importNode(parsed.get(source) ?? parse(source), true);
  for (const slot of nodes.querySelectorAll("slot")) {
    const value = values[slot.name];
    if (value === undefined) throw new Error(`${key} needs {${slot.name}}`);
    slot.replaceWith(value instanceof Node ? value : String(value));
  }
  return nodes;
}

/** The same as plain text, for attributes. @param {string} key @param {Values} [values] */
export const t = (key, values) => rich(key, values).textContent ?? "";

/** The keys under a prefix of the catalogue, in their order. @param {string} prefix */
export function keysUnder(prefix) {
  const keys = Object.keys(context.setup.text).filter((key) => key.startsWith(`${prefix}.`));
  return [...new Set(keys.map((key) => key.slice(prefix.length + 1).split(".")[0]))];
}

/** An error in the user's language. @param {import("./channel.js").Refusal} error */
export function explain(error) {
  const key = `errors.${error.code}`;
  const values = { message: error.message, ...error.details };
  return t(key in context.setup.text ? key : "errors.other", values);
}

/** With a real minus sign, and none on zero. @param {number} value */
export function fixed(value, digits = 2) {
  const text = Math.abs(value).toFixed(digits);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** @param {number} value */
export function signed(value, digits = 2) {
  const text = fixed(value, digits);
  return value > 0 && Number(text) !== 0 ? `+${text}` : text;
}

/** @param {number} value */
export const percent = (value, digits = 0) => `${fixed(100 * value, digits)}%`;

/** @param {number} value */
export const whole = (value) => value.toLocaleString("en");
