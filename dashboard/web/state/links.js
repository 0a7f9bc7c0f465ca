// @ts-check
// A view as a short piece of text for the end of a URL. docs/formats.md describes it.

import { Refusal } from "../backends/calls.js";
import { base64Of, bytesOf } from "../maths/image.js";
import { same } from "../maths/same.js";
import { checked, defaults, defaultsOf, lasting } from "./view.js";

/** @typedef {{weights: string, view: import("./view.js").View}} Link  `weights` is a model's hash. */

// It follows the "#", a part of an address that no server is sent or logs.
export const MARK = "#view=";
const SHOW_SHEETS = ["scenes", "story"];
/** Before the name of a step of the story. */
export const STEP_MARK = "#step=";
const VERSION = 3;
const MAX_BYTES = 2 ** 19; // unpacked

/** What an earlier version left out as its defaults, where ours differ.
 * @type {Record<number, object>} */
const FORMER_DEFAULTS = { 1: { line: 6, routingTab: "pair" }, 2: {} };

/** @param {BlobPart} content @param {GenericTransformStream} stream */
async function through(content, stream) {
  const reader = new Blob([content]).stream().pipeThrough(stream).getReader();
  const bytes = [];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    if (bytes.length + part.value.length > MAX_BYTES) throw new RangeError("too long");
    for (const byte of part.value) bytes.push(byte);
  }
  return Uint8Array.from(bytes);
}

/** @param {Link} link */
export async function encodeLink({ weights, view }) {
  const usual = /** @type {Record<string, unknown>} */ (defaults());
  const chosen = Object.entries(lasting(view)).filter(([name, value]) => !same(value, usual[name]));
  const text = JSON.stringify({ weights, view: Object.fromEntries(chosen) });
  const packed = base64Of(await through(text, new CompressionStream("deflate")));
  return `${VERSION}.${packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} token @returns {Promise<Link>} */
export async function decodeLink(token) {
  // A sentence's punctuation may stick to the end of a link.
  const [, version, packed] = token.match(/^(\d+)\.([\w-]*)/) ?? [];
  if (Number(version) > VERSION) throw new Refusal({ code: "newer_link" });
  try {
    const bytes = bytesOf(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const text = new TextDecoder().decode(await through(bytes, new DecompressionStream("deflate")));
    const { weights, view } = JSON.parse(text);
    if (!Number(version)) throw new RangeError("no such version");
    return {
      weights,
      view: { ...defaults(), ...FORMER_DEFAULTS[Number(version)], ...checked(view) },
    };
  } catch {
    throw new Refusal({ code: "damaged_link" });
  }
}

/**
 * The address of a page with the view as it is now.
 * @param {import("./lab.js").Lab} lab @param {string} page
 * @param {import("./store.js").Changes} [changes] @param {Record<string, string>} [query]
 */
export async function linkTo({ model, store, site, setup, ...lab }, page, changes, query) {
  const view = { ...store.shareable(), ...changes };
  // Sheets and symbols make a link long, and are the user's own. They go only where they are shown.
  if (![...SHOW_SHEETS, ...setup.lessons].includes(page))
    Object.assign(view, defaultsOf("sheets", "symbols", "draft"));
  // The link names the user's model, which need not be the one that this page shows.
  view.model ??= lab.served ?? null;
  const weights = page === lab.page && !changes?.model ? model.hash : "";
  const search = new URLSearchParams({ lang: setup.language, ...query });
  return `${site?.addressOf(page)}?${search}${MARK}${await encodeLink({ weights, view })}`;
}
