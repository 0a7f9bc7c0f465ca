// @ts-check
// What a build holds. dashboard/hosts/site/contents.py writes it.

import { Refusal } from "../calls.js";

/**
 * @typedef {object} ModelEntry
 * @property {string} folder
 * @property {string} untrained  The folder of its untrained twin.
 * @property {string} hash
 * @property {string[]} names
 * @property {number} size
 * @property {number} margin
 * @property {boolean} hasCapsules  If not, it has none of the following.
 * @property {import("../../maths/trace.js").Windows} windows
 * @property {string} rule
 * @property {number} iterations
 * @property {number} digits
 * @property {{length: number, error: number | null}} limits  Of doubt.
 * @property {object} layers  Their sizes.
 * @property {object | null} recorded  The request whose answer is in opening.bin.
 *
 * @typedef {import("../../maths/trace.js").Rule} Rule
 *
 * @typedef {object} Contents
 * @property {string} served
 * @property {Record<string, ModelEntry>} models
 * @property {Record<string, Rule>} rules
 * @property {number[]} iterations  Each rule has a graph for each of these counts, the least first.
 * @property {Rule} poseRule  How the network of poses routes.
 * @property {number[][]} blankMemory  The shapes of its keys and W, while it knows no symbol.
 * @property {Rule} foreignRule  For a file whose rule we do not have.
 * @property {Record<string, number>} fileLimits  Those of trace_upload.py.
 * @property {Record<string, number>} sizes  Of every file, by its path.
 */

/** @param {Contents} contents @param {string | null | undefined} wanted */
export function modelIn({ models, served }, wanted) {
  const name = wanted ?? served;
  if (!Object.hasOwn(models, name)) throw new Refusal({ code: "no_model", details: { name } });
  return models[name];
}
