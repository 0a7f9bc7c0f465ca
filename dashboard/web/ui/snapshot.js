// @ts-check
// Any part of a page as plain SVG, read off the screen. So a view is drawn once, and its file holds
// what the screen showed. Slide programs cannot show HTML inside SVG, so boxes become rectangles,
// words become text and canvases become images.
//
// Left out are plain buttons, whatever has the class "unsaved", and ::before and ::after.

// A saved SVG does not hold the page's font. Its text is fitted to the room that it had on screen.
const FONT = "'Source Sans', 'Source Sans 3', 'Source Sans Pro', Arial, Helvetica, sans-serif";
const FOOT = 26; // pixels, for the caption
const UNSAVED =
  ".unsaved, button:not([aria-pressed=true], [aria-selected=true], :has(canvas, svg, .gauge))";
const PAINTS = ["fill", "stroke", "stop-color"];
const INHERITED = [
  ...["fill", "stroke", "fill-opacity", "stroke-opacity", "stroke-width", "stroke-dasharray"],
  ...["stroke-linecap", "stroke-linejoin", "paint-order", "text-anchor"],
  ...["font-size", "font-style", "font-weight"],
];
const NOT_INHERITED = { opacity: "1", "vector-effect": "none", "stop-color": "rgb(0, 0, 0)" };

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {string} tag @param {Record<string, unknown>} attributes @param {...(Node | string)} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes))
    if (value != null) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @param {number} width @param {number} height */
const penFor = (width, height) =>
  /** @type {CanvasRenderingContext2D} */ (
    Object.assign(document.createElement("canvas"), { width, height }).getContext("2d")
  );

/** SVG 1.1 knows neither `color()` nor an alpha. @param {string} name @param {string} colour */
function paintOf(name, colour) {
  const numbers = colour.match(/^(?:rgba?|color)\(/) && colour.match(/[\d.]+(?:e-\d+)?/g);
  if (!numbers) return { [name]: colour.replace(/^url\(".*#(.*)"\)/, "url(#$1)") };
  const [alpha = 1, full] = [numbers[3], colour.startsWith("color") ? 255 : 1];
  if (!Number(alpha)) return { [name]: "none" };
  const channels = numbers.slice(0, 3).map((level) => Math.round(full * Number(level)));
  return { [name]: `rgb(${channels})`, ...(alpha !== 1 && { [`${name}-opacity`]: alpha }) };
}

/** An SVG element with what its style sheets gave it as attributes.
 * @param {Element} element @param {CSSStyleDeclaration} [outer] @returns {Element[]} */
function standalone(element, outer) {
  const style = getComputedStyle(element);
  if (style.display === "none" || element.matches(".unsaved")) return [];
  const copy = /** @type {Element} */ (element.cloneNode());
  const changed = [
    ...INHERITED.map((name) => [name, outer?.getPropertyValue(name)]),
    ...Object.entries(NOT_INHERITED),
  ];
  for (const [name = "", usual] of changed) {
    const value = style.getPropertyValue(name);
    if (value === usual) continue;
    const attributes = PAINTS.includes(name) ? paintOf(name, value) : { [name]: value };
    for (const [key, each] of Object.entries(attributes)) copy.setAttribute(key, each);
  }
  copy.removeAttribute("style");
  for (const child of element.childNodes)
    copy.append(...(child instanceof Element ? standalone(child, style) : [child.cloneNode()]));
  return [copy];
}

/** Slide programs blur a small image, whatever its style asks for.
 * @param {HTMLCanvasElement | HTMLImageElement} picture @param {Box} box */
function imageOf(picture, box) {
  const pen = penFor(Math.ceil(2 * box.width), Math.ceil(2 * box.height));
  pen.imageSmoothingEnabled = getComputedStyle(picture).imageRendering !== "pixelated";
  pen.drawImage(picture, 0, 0, pen.canvas.width, pen.canvas.height);
  return svg("image", { ...box, href: pen.canvas.toDataURL(), preserveAspectRatio: "none" });
}

/** An element's background, borders and outline. @param {CSSStyleDeclaration} style @param {Box} box */
function frameOf(style, box) {
  const { x, y, width, height } = box;
  const radius = Number.parseFloat(style.borderTopLeftRadius);
  const rx = Math.min(style.borderTopLeftRadius.endsWith("%") ? width : radius, height / 2);
  /** @param {string} line */
  const stroke = (line) =>
    style.getPropertyValue(`${line}-style`) !== "none" && {
      ...paintOf("stroke", style.getPropertyValue(`${line}-color`)),
      "stroke-width": Number.parseFloat(style.getPropertyValue(`${line}-width`)),
      fill: "none",
    };
  const sides = {
    top: `M${x} ${y}h${width}`,
    bottom: `M${x} ${y + height}h${width}`,
    left: `M${x} ${y}v${height}`,
    right: `M${x + width} ${y}v${height}`,
  };
  const borders = Object.entries(sides).flatMap(([side, d]) => {
    const look = stroke(`border-${side}`);
    return look ? [svg("path", { d, ...look })] : [];
  });
  const ground = paintOf("fill", style.backgroundColor);
  const ring = stroke("outline") || (borders.length === 4 && stroke("border-top"));
  return {
    beneath: ground.fill === "none" ? [] : [svg("rect", { ...box, rx, ...ground })],
    above: ring ? [svg("rect", { ...box, rx, ...ring })] : borders,
  };
}

/** @param {HTMLElement} root @param {string} [caption]  Says beneath the picture where it came from. */
export function snapshot(root, caption) {
  for (const animation of root.getAnimations({ subtree: true }))
    if (animation.timeline === document.timeline) animation.finish();
  const origin = root.getBoundingClientRect();
  const scale = origin.width / root.offsetWidth; // a presented panel is enlarged
  const ruler = penFor(1, 1);
  let clips = 0;
  const round = (/** @type {number} */ pixels) => Math.round((100 * pixels) / scale) / 100;
  /** @param {DOMRect} rect @returns {Box} */
  const boxOf = ({ left, top, width, height }) => ({
    ...{ x: round(left - origin.left), y: round(top - origin.top) },
    ...{ width: round(width), height: round(height) },
  });

  /** @param {string} words @param {Box} box @param {CSSStyleDeclaration} style */
  function text(words, { x, y, width, height }, style, isFitted = true) {
    ruler.font = `${style.fontSize} ${style.fontFamily}`;
    const { fontBoundingBoxAscent: up, fontBoundingBoxDescent: down } = ruler.measureText(words);
    const type = {
      "font-size": style.fontSize,
      "font-weight": style.fontWeight,
      "font-style": style.fontStyle,
    };
    const fit = isFitted && { textLength: width, lengthAdjust: "spacingAndGlyphs" };
    const place = { x, y: y + (height + up - down) / 2, ...fit };
    return svg("text", { ...place, ...type, ...paintOf("fill", style.color) }, words);
  }

  /** One text element for each line that the words were broken into.
   * @param {Text} node @param {CSSStyleDeclaration} style */
  function lines(node, style) {
    /** @type {Range[]} */
    const found = [];
    for (const { index, 0: word } of node.data.matchAll(/\p{sc=Han}|[^\s\p{sc=Han}-]+-?|-/gu)) {
      const [range, line] = [new Range(), found.at(-1)];
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const [top, lineTop] = [range, line].map((each) => each?.getBoundingClientRect().top ?? -1e9);
      if (line && Math.abs(top - lineTop) < 3) line.setEnd(node, range.endOffset);
      else found.push(range);
    }
    return found.map((line) => text(`${line}`, boxOf(line.getBoundingClientRect()), style));
  }

  /** What a control holds. @param {HTMLInputElement | HTMLSelectElement} control
   * @param {Box} box @param {CSSStyleDeclaration} style */
  function setting(control, box, style) {
    const inside = { ...box, x: box.x + 8 };
    if (control instanceof HTMLSelectElement)
      return [text(control.selectedOptions[0]?.text ?? "", inside, style, false)];
    if (control.type === "checkbox") return [text(control.checked ? "☑" : "☐", box, style, false)];
    if (control.type !== "range") return [text(control.value, inside, style, false)];
    const [min, max, value] = [control.min, control.max, control.value].map(Number);
    const [cx, cy] = [box.x + 7 + ((box.width - 14) * (value - min)) / (max - min), box.y + 11];
    const [track, thumb] = ["--border", "--accent"].map((name) => style.getPropertyValue(name));
    return [
      svg("path", { d: `M${box.x} ${cy}h${box.width}`, stroke: track, "stroke-width": 4 }),
      svg("circle", { cx, cy, r: 6, fill: thumb }),
    ];
  }

  /** @param {Element} element @param {Box} box @param {CSSStyleDeclaration} style @returns {Element[]} */
  function contentOf(element, box, style) {
    if (element instanceof HTMLCanvasElement || element instanceof HTMLImageElement)
      return [imageOf(element, box)];
    if (element instanceof HTMLInputElement || element instanceof HTMLSelectElement)
      return setting(element, box, style);
    if (element instanceof SVGSVGElement) {
      const [copy] = standalone(element);
      for (const [name, value] of Object.entries({ ...box, overflow: style.overflowX }))
        copy.setAttribute(name, String(value));
      return [copy];
    }
    return [...element.childNodes].flatMap((child) =>
      child instanceof Text ? lines(child, style) : child instanceof Element ? visit(child) : [],
    );
  }

  /** @param {Element} element @returns {Element[]} */
  function visit(element) {
    const [style, box] = [getComputedStyle(element), boxOf(element.getBoundingClientRect())];
    const isShown =
      style.display === "contents" || element.checkVisibility({ visibilityProperty: true });
    if (!isShown || style.opacity === "0" || element.matches(UNSAVED)) return [];
    if (element instanceof HTMLCanvasElement && !(box.width && box.height)) return [];
    const { beneath, above } = frameOf(style, box);
    let content = contentOf(element, box, style);
    if (style.overflowX !== "visible" && element.childElementCount) {
      const id = `clip-${clips++}`;
      const clip = svg("clipPath", { id }, svg("rect", box));
      content = [clip, svg("g", { "clip-path": `url(#${id})` }, ...content)];
    }
    const all = [...beneath, ...content, ...above];
    return style.opacity === "1" ? all : [svg("g", { opacity: style.opacity }, ...all)];
  }

  const style = getComputedStyle(root);
  const whole = boxOf(origin);
  const [width, height] = [
    Math.round(whole.width),
    Math.round(whole.height) + (caption ? FOOT : 0),
  ];
  const foot = { x: 16, y: height - 12, "font-size": 12, fill: style.getPropertyValue("--muted") };
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT },
    svg("rect", { width, height, fill: style.getPropertyValue("--card") }),
    ...contentOf(root, whole, style),
    ...(caption ? [svg("text", foot, caption)] : []),
  );
}
