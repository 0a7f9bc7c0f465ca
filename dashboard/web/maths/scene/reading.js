// @ts-check
// A scene on its sheet: which strokes each whole is made of, and what the user has chosen in it.

import { range } from "../numbers.js";
import { highestFirst } from "../vectors.js";
import { photograph, portrait, zoomFor } from "./camera.js";
import { compose, gap, inverse } from "./poses.js";
import { Scene, UPSIDE_DOWN } from "./scene.js";
import { asMoved } from "./sheet.js";
import { boundsOf, nearestStroke } from "./strokes.js";

/**
 * @typedef {import("./scene.js").Whole} Whole
 * @typedef {import("./sheet.js").Sheet} Sheet
 * @typedef {import("./strokes.js").Stroke} Stroke
 * @typedef {import("../image.js").Image} Image
 * @typedef {{name: string, examples: Stroke[][]}} Taught
 * @typedef {{image: Image, symbols?: {name: string, examples: Image[]}[], probe?: number[]}} Request
 */

/** @type {WeakMap<Stroke[], Image>} */
const portraits = new WeakMap();
/** @param {Stroke[]} example */
function portraitOf(example) {
  if (!portraits.has(example)) portraits.set(example, portrait(example));
  return /** @type {Image} */ (portraits.get(example));
}

/**
 * @param {(request: Request) => Promise<import("./scene.js").Reply>} ask
 * @param {{sheet: Sheet, symbols: Taught[], isWriting?: boolean}} subject
 */
export async function readSheet(ask, { sheet, symbols, isWriting }) {
  const { strokes, part } = asMoved(sheet);
  // A stroke that is still growing says nothing yet of how large the writing is.
  const zoom = zoomFor(isWriting && strokes.length > 1 ? strokes.slice(0, -1) : strokes);
  const { image, camera } = photograph(strokes, zoom);
  const reply = await ask({
    image,
    symbols: symbols.map(({ name, examples }) => ({ name, examples: examples.map(portraitOf) })),
    ...(part && { probe: compose(inverse(camera), part.pose) }),
  });
  return new SheetScene(reply, image, camera, sheet);
}

export class SheetScene extends Scene {
  /** @param {import("./scene.js").Reply} reply @param {Image} image @param {number[]} camera
   * @param {Sheet} sheet */
  constructor(reply, image, camera, sheet) {
    super(reply, image, camera);
    const { strokes, focus, part } = asMoved(sheet);
    this.sheet = sheet;
    this.strokes = strokes;
    /** The stroke that each part lies on. */
    this.strokeOf = this.parts.map((pose) => nearestStroke(strokes, pose).index);
    /** In the order of writing, which stays the same while they are moved about. */
    this.written = this.wholes.toSorted((a, b) => this.strokesOf(a)[0] - this.strokesOf(b)[0]);
    /** @type {Whole | undefined} */
    this.chosen = this.nearest(focus ?? boundsOf(strokes.slice(-1)).centre);

    const probed = part && this.probed(part);
    /** The chosen part's vote, and the class that it is for. */
    this.shownVote = probed
      ? { ...probed, name: part.name }
      : this.chosen && this.telling(this.chosen);
  }

  /** @param {import("./poses.js").Pose} point */
  nearest(point) {
    const { wholes } = this;
    return wholes[highestFirst(range(wholes.length), (j) => -gap(wholes[j].pose, point))[0]];
  }

  /** Those on which most parts are its own. If it only shares strokes, those that it shares.
   * @param {Whole} whole */
  strokesOf({ parts }) {
    const own = parts.map((i) => this.strokeOf[i]);
    const count = (/** @type {number[]} */ all, /** @type {number} */ n) =>
      all.filter((each) => each === n).length;
    const touched = [...new Set(own)].sort((a, b) => a - b);
    const mostly = touched.filter((n) => 2 * count(own, n) >= count(this.strokeOf, n));
    return mostly.length ? mostly : touched;
  }

  /** The vote that is easiest to follow: one that fits, from a part far from the middle.
   * @param {Whole} whole */
  telling(whole) {
    const worth = (/** @type {number} */ i) =>
      this.vote(i, whole).fit * gap(this.parts[i], whole.pose);
    const [i] = highestFirst(whole.parts, worth);
    return i === undefined ? undefined : { ...this.vote(i, whole), name: whole.name };
  }

  /** The user's, or else the strongest. A 9 is no rival of a 6, being the same shape.
   * @param {Whole} whole */
  rivalOf(whole) {
    const others = this.readings(whole).filter(({ name }) => name !== whole.name);
    const unlike = others.filter(({ name }) => name !== UPSIDE_DOWN[whole.name]);
    const strongest = unlike.toSorted((a, b) => b.presence - a.presence).at(0);
    return others.find(({ name }) => name === this.sheet.rival) ?? strongest;
  }
}
