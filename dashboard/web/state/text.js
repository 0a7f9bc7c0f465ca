// @ts-check
// Strings from the catalogue of one language. text/__init__.py describes their markup.

import { createElement } from "../vendor/preact.js";

/**
 * @typedef {import("preact").ComponentChildren} Children
 * @typedef {Record<string, Children>} Values
 * @typedef {{tag: string, term?: string, children: Piece[]}} Tag
 * @typedef {string | Tag} Piece  A string may hold placeholders.
 * @typedef {(tag: Tag, children: Children[]) => Children} Setter
 * @typedef {ReturnType<typeof createText>} Text
 */

const VOWEL_SOUND = /^(8|1[18](?!\d)|[aeiou])/i;

/** @param {string} markup  Ours, never a user's. @returns {Piece[]} */
function parse(markup) {
  /** @type {Piece[][]} */
  const open = [[]];
  const pieces = markup.matchAll(/<(\/?)(\w+)(?: data-term="(\w+)")?>|<?[^<]+/g);
  for (const [words, closes, tag, term] of pieces) {
    /** @type {Piece[]} */
    const children = [];
    if (closes) open.pop();
    else open.at(-1)?.push(tag ? { tag, term, children } : words);
    if (tag && !closes && tag !== "br") open.push(children);
  }
  return open[0];
}

/** English grammar that depends on a value: "an 8", and "1 iteration".
 * @param {string} markup @param {Values} values */
const inflected = (markup, values) =>
  markup
    .replace(/\b[Aa](?= (?:<\w+>)*\{(\w+)\})/g, (article, name) =>
      VOWEL_SOUND.test(String(values[name])) ? `${article}n` : article,
    )
    .replace(/\{(\w+)\|([^|}]*)\|([^}]*)\}/g, (_, name, one, many) =>
      String(values[name]) === "1" ? one : many,
    );

/** @type {Setter} */
const asHtml = ({ tag, term }, children) => createElement(tag, { "data-term": term }, ...children);

/** SVG has no b, i or sub elements. @type {Setter} */
function asSvg({ tag, term }, children) {
  const dy = { sub: 3, sup: -4 }[tag];
  const look = {
    "data-term": term,
    "font-style": tag === "i" ? "italic" : undefined,
    "font-weight": tag === "b" ? 700 : undefined,
    "font-size": dy && "80%",
  };
  const span = createElement("tspan", { ...look, dy }, ...children);
  return dy ? [span, createElement("tspan", { dy: -dy }, "\u200b")] : span;
}

/** @param {Pick<import("./lab.js").Setup, "catalogue" | "symbols">} setup */
export function createText({ catalogue, symbols }) {
  /** By their markup, since the pen asks for the same few strings in every frame.
   * @type {Map<string, Piece[]>} */
  const parsed = new Map();
  const has = (/** @type {string} */ key) => Object.hasOwn(catalogue, key);

  /** The markup is parsed before the values go in, so that they stay text.
   * @param {string} markup @param {Values} values @param {Setter} setter */
  function set(markup, values, setter) {
    /** @type {(piece: Piece) => Children[]} */
    const visit = (piece) =>
      typeof piece === "string"
        ? piece.split(/\{(\w+)\}/).map((part, n) => (n % 2 ? filled(part) : part || null))
        : [setter(piece, piece.children.flatMap(visit))];
    /** @param {string} name */
    function filled(name) {
      if (values[name] === undefined) throw new Error(`"${markup}" needs {${name}}`);
      return values[name];
    }
    if (!parsed.has(markup)) parsed.set(markup, parse(markup));
    return parsed.get(markup)?.flatMap(visit) ?? [];
  }

  /** @type {(setter: Setter) => (key: string, values?: Values) => Children[]} */
  const lookUp =
    (setter) =>
    (key, values = {}) => {
      if (!has(key)) throw new Error(`The catalogue has no ${key}`);
      return set(inflected(catalogue[key], values), values, setter);
    };
  const rich = lookUp(asHtml);
  const plain = lookUp((_, children) => children.join(""));
  /** @param {string} key @param {Values} [values] */
  const t = (key, values) => plain(key, values).join("");

  return {
    has,
    /** A string with its symbols and emphasis. */
    rich,
    /** The same inside SVG's text element. */
    spans: lookUp(asSvg),
    /** The same as plain text, for attributes. */
    t,
    /** The keys under a prefix of the catalogue, in their order. @param {string} prefix */
    keysUnder(prefix) {
      const keys = Object.keys(catalogue).filter((key) => key.startsWith(`${prefix}.`));
      return [...new Set(keys.map((key) => key.slice(prefix.length + 1).split(".")[0]))];
    },
    /** An error in the user's language. @param {import("../backends/calls.js").Fault} fault */
    explain({ code, message = "", details }) {
      return t(has(`errors.${code}`) ? `errors.${code}` : "errors.other", { message, ...details });
    },
    /** @param {string} name */
    ruleName: (name) => (has(`routing.rules.${name}`) ? t(`routing.rules.${name}`) : name),
    /** Above its lines in the debugger. @param {string} name */
    ruleTitle(name) {
      const key = [`routing.titles.${name}`, `routing.rules.${name}`].find(has);
      return key ? t(key) : name;
    },
    /** A rule's own words, translated where the catalogue knows them. Anyone may write a rule, so
     * all but the symbols stays text. @param {string} words */
    ofRule(words) {
      if (has(`rules.${words}`)) return rich(`rules.${words}`);
      const isSymbol = (/** @type {string} */ name) => Object.hasOwn(symbols, name);
      return words
        .split("$")
        .map((part, n) => (n % 2 && isSymbol(part) ? set(symbols[part], {}, asHtml) : part));
    },
  };
}
