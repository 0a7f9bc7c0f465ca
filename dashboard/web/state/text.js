// @ts-check
// Strings from the catalogue of one language.

/**
 * @typedef {Record<string, string | number | Node>} Values
 * @typedef {ReturnType<typeof createText>} Text
 */

/** @param {import("./lab.js").Setup} setup */
export function createText({ catalogue, symbols }) {
  /** By their source, since the pen asks for the same few strings in every frame.
   * @type {Map<string, DocumentFragment>} */
  const parsed = new Map();

  /** @param {string} markup  Ours, never a user's. */
  function nodesOf(markup) {
    let nodes = parsed.get(markup);
    if (!nodes) {
      const template = document.createElement("template");
      template.innerHTML = markup.replace(/\{(\w+)\}/g, '<slot name="$1"></slot>');
      nodes = template.content;
      parsed.set(markup, nodes);
    }
    return document.importNode(nodes, true);
  }

  const has = (/** @type {string} */ key) => Object.hasOwn(catalogue, key);

  /**
   * A catalogue string as nodes. Its own markup is parsed first, so that values stay text.
   * @param {string} key @param {Values} [values]
   */
  function rich(key, values = {}) {
    if (!has(key)) throw new Error(`The catalogue has no ${key}`);
    const nodes = nodesOf(catalogue[key]);
    for (const slot of nodes.querySelectorAll("slot")) {
      const value = values[slot.name];
      if (value === undefined) throw new Error(`${key} needs {${slot.name}}`);
      slot.replaceWith(value instanceof Node ? value : String(value));
    }
    return nodes;
  }

  /** The same as plain text, for attributes. @param {string} key @param {Values} [values] */
  const t = (key, values) => rich(key, values).textContent ?? "";

  return {
    has,
    rich,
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
    /** A rule's own words, translated where the catalogue knows them. Anyone may write a rule, so
     * all but the symbols stays text. @param {string} words @returns {(Node | string)[]} */
    ofRule(words) {
      if (has(`rules.${words}`)) return [rich(`rules.${words}`)];
      const isSymbol = (/** @type {string} */ name) => Object.hasOwn(symbols, name);
      return words
        .split("$")
        .map((part, n) => (n % 2 && isSymbol(part) ? nodesOf(symbols[part]) : part));
    },
  };
}
