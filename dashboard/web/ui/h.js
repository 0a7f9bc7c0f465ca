// @ts-check
// Building elements. A string given as a child is always text, never markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, any>} Attributes */

/**
 * Set attributes. `onclick` and the like add listeners; false and null remove the attribute.
 * @template {Element} E
 * @param {E} element @param {Attributes} attributes
 */
export function attr(element, attributes) {
  for (const [key, value] of Object.entries(attributes)) {
    const name = key === "testid" ? "data-testid" : key;
    const isAria = name.startsWith("aria-");
    const text = value === true && !isAria ? "" : String(value);
    if (name.startsWith("on") && value)
      Object.assign(element, { listens: true }).addEventListener(name.slice(2), value);
    else if (value == null || (value === false && !isAria)) element.removeAttribute(name);
    // Even the same value again would have the element's style worked out anew.
    else if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
  return element;
}

/**
 * Replace an element's children.
 * @template {Element} E
 * @param {E} element @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child != null && child !== false);
  const nodes = present.map((child) => (child instanceof Node ? child : `${child}`));
  const { firstChild: old, lastChild } = element;
  // Changing a lone text in place costs far less layout than a new node does.
  if (
    old instanceof Text &&
    old === lastChild &&
    nodes.length === 1 &&
    typeof nodes[0] === "string"
  ) {
    if (old.data !== nodes[0]) old.data = nodes[0];
  } else element.replaceChildren(...nodes);
  return element;
}

/**
 * As `fill`, for children that nobody holds on to and that change little from step to step. Old
 * nodes are edited to match where they can be, which spares the browser most of its layout.
 * @param {Element} element @param {...(Child | Child[])} children
 */
export function patch(element, ...children) {
  match(element, fill(/** @type {Element} */ (element.cloneNode()), ...children));
}

/** @param {Node} old @param {Node} wanted */
function match(old, wanted) {
  const [present, nodes] = [[...old.childNodes], [...wanted.childNodes]];
  for (const surplus of present.slice(nodes.length)) surplus.remove();
  for (const [n, node] of nodes.entries()) {
    const mine = present[n];
    if (!mine) old.appendChild(node);
    else if (mine.nodeName !== node.nodeName || "listens" in mine || "listens" in node)
      mine.replaceWith(node);
    else if (mine instanceof Element && node instanceof Element) {
      for (const name of mine.getAttributeNames())
        if (!node.hasAttribute(name)) mine.removeAttribute(name);
      for (const { name, value } of node.attributes)
        if (mine.getAttribute(name) !== value) mine.setAttribute(name, value);
      match(mine, node);
    } else if (mine.nodeValue !== node.nodeValue) mine.nodeValue = node.nodeValue;
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  return fill(attr(document.createElement(tag), attributes), ...children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} [attributes] @param {...(Child | Child[])} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(attr(element, attributes), ...children);
}

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
