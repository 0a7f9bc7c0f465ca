// @ts-check
// A file of votes or a trace, as stored_trace.py and trace_upload.py open it for a page.

import { range } from "../../maths/numbers.js";
import { Refusal } from "../calls.js";
import { badVotesShape, exampleOf, layouts, withAxes } from "./axis-order.js";
import { openArchive, tooLarge } from "./npz.js";
import { firstFault } from "./rough-check.js";
import { QUANTITIES, RECORDED, route, STEPS, stepsOf, UNCHANGED } from "./routing.js";
import { formatVersion } from "./saved-file.js";
import { Tensor } from "./tensor.js";

/**
 * @typedef {import("./npz.js").Archive} Archive
 * @typedef {import("./routing.js").Site} Site
 */

/** @param {string} code @param {Record<string, string | number>} [details] */
const refusal = (code, details) => new Refusal({ code, details });
const misfit = (/** @type {string} */ name) => refusal("damaged_trace", { name });

/** @param {Site} site @param {ArrayBuffer} content @param {{example?: number, swapAxes?: boolean}} choice */
export async function openFile(site, content, { example = 0, swapAxes = false }) {
  const { fileLimits: limits, rules, foreignRule } = site.contents;
  const brief = (/** @type {unknown} */ name) => [...`${name}`].slice(0, limits.name).join("");
  const archive = await openArchive(content, limits.unpackedBytes);
  const version = setting(archive, "format_version", "biu", 0); // 0: arrays that a user saved
  const usual = version && !setting(archive, "routed", "biu", true) ? "none" : "dynamic";
  const name = version ? setting(archive, "rule", "U", usual) : usual;
  if (version > formatVersion(name)) throw refusal("newer_trace");
  const rule = Object.hasOwn(rules, name) ? rules[name] : { ...foreignRule, name };

  const stored = archive.array("u_hat", "fiu");
  if (!stored)
    throw refusal("no_votes", { names: archive.names.slice(0, 8).map(brief).join(", ") });
  const found = (version ? STEPS : QUANTITIES).map((each) => [each, archive.array(each, "fiu")]);
  const steps = Object.fromEntries(found.filter(([, array]) => array));
  const labels = archive.array("class_names", "USiu")?.values;
  const readings = layouts(stored, steps, labels?.length, version > 0);
  const [first, last = first] = readings.map(({ uHat }) => uHat.shape[2]);
  if (first > limits.outputs && limits.outputs >= last && last >= 2) readings.reverse();

  const refusals = readings.map((layout) => pastALimit(layout, stored, limits));
  if (refusals[0]) throw refusals[0];
  const canSwap = readings.length > 1 && !refusals[1];
  const layout = readings[swapAxes && canSwap ? 1 : 0];
  const [examples, inputs, outputs] = layout.uHat.shape;
  if (example >= examples) throw refusal("no_example", { examples });
  const uHat = exampleOf(layout.uHat, example);
  if (!uHat.data.every((value) => Math.abs(value) <= limits.magnitude))
    throw refusal("votes_not_finite", { limit: limits.magnitude });

  const own = Object.entries(layout.steps).map(([key, each]) => [key, exampleOf(each, example)]);
  const hasBatchAxis = stored.shape.length === 4;
  /** @type {import("./routing.js").Example} */
  const trace = {
    ...(await completed(site, uHat, Object.fromEntries(own), name)),
    ...{ uHat, rule, model: "", changes: UNCHANGED, windows: null },
    names: Array.from(labels ?? range(outputs), brief),
    given: QUANTITIES.filter((each) => each in steps),
    // In someone else's file, any other name may mean anything.
    ...(version && origin(archive, { examples, example, inputs, outputs, hasBatchAxis })),
  };
  const given = trace.given.filter((each) => each in steps);
  const size = QUANTITIES.reduce((all, each) => all + trace[each].data.length, 0);
  const canCheck = given.length && examples * size <= limits.checked;
  const fault =
    canCheck &&
    ["dynamic", "none"].includes(name) &&
    (await firstFault(site, layout, given, rule.loops));
  const file = { examples, shape: stored.shape, swapped: layout.outputsFirst, canSwap };
  return { trace, file, findings: fault ? [fault] : [] };
}

/** @param {import("./axis-order.js").Layout} layout @param {import("./npz.js").Stored} stored
 * @param {Record<string, number>} limits */
function pastALimit({ uHat, steps }, stored, limits) {
  const [, inputs, outputs, dimensions] = uHat.shape;
  const pairs = inputs * outputs;
  if (outputs < 2) return badVotesShape(stored);
  if (pairs * dimensions > limits.values)
    return tooLarge("u_hat", pairs * dimensions, 4, limits.values);
  if (pairs > limits.pairs || outputs > limits.outputs || dimensions > limits.dimensions)
    return refusal("votes_too_many", { ...limits, shape: stored.shape.join(" × ") });
  const count = Math.max(0, ...Object.values(steps).map(({ shape }) => shape[1]));
  const limit = Math.min(limits.iterations, Math.floor(limits.values / pairs));
  return count > limit ? refusal("steps_too_many", { count, limit }) : null;
}

/**
 * The file's own numbers, and Procedure 1's for those that it leaves out, as in arrays.py.
 * @param {Site} site @param {Tensor} uHat @param {Record<string, Tensor>} own @param {string} rule
 */
async function completed(site, uHat, own, rule) {
  const held = QUANTITIES.filter((name) => name in own);
  if (!held.length) return route(site, uHat, rule, 3);
  if (RECORDED.every((name) => name in own)) return stepsOf((name) => own[name]);

  /** @type {Record<string, Tensor>[]} */
  const steps = [];
  /** What the last iteration left for this one. @type {{b?: Tensor}} */
  let carried = {};
  for (const k of range(own[held[0]].length)) {
    /** @type {Record<string, Tensor>} */
    const given = {
      ...carried,
      ...Object.fromEntries(held.map((name) => [name, own[name].at(k)])),
    };
    const names = QUANTITIES.filter((name) => name in given);
    const inputs = Object.fromEntries(
      names.map((name) => [`given_${name}`, given[name].lifted(2)]),
    );
    const step = await site.graphs.run(`completions/${names.join("")}`, {
      u_hat: uHat.lifted(),
      ...inputs,
    });
    steps.push(step);
    carried = { b: (rule === "none" ? step.b : step.next_b).at(0).at(0) };
  }
  const worked = (/** @type {string} */ name) =>
    steps[0][name] && Tensor.stack(steps.map((step) => step[name].at(0).at(0)));
  return stepsOf((name) => own[name] ?? worked(name));
}

/** What our own files add to the routing. @param {Archive} archive
 * @param {{examples: number, example: number, inputs: number, outputs: number,
 *   hasBatchAxis: boolean}} sizes */
function origin(archive, { examples, example, inputs, outputs, hasBatchAxis }) {
  const changes = {
    untrained: Boolean(setting(archive, "untrained", "biu", false)),
    silenced: wholeNumbers(archive, "silenced", inputs),
    misled: wholeNumbers(archive, "misled", inputs),
  };
  /** @param {string} name @param {number | null} rows  Null for any number. @param {number} axes */
  function stored(name, rows, axes, kinds = "fiu") {
    const found = archive.array(name, kinds);
    if (!found) return undefined;
    const array = hasBatchAxis ? found : withAxes(found, [null, ...range(found.shape.length)]);
    const { shape, values } = array;
    const fits = shape.length === axes && shape[0] === examples && shape[1] === (rows ?? shape[1]);
    if (!fits || !values.length) throw misfit(name);
    return array;
  }
  /** @param {string} name @param {number | null} rows @param {number} axes */
  function batched(name, rows, axes) {
    const array = stored(name, rows, axes);
    return array && exampleOf(array, example);
  }
  /** @param {string} name @param {number | null} rows @returns {string[] | undefined} */
  function words(name, rows) {
    const array = stored(name, rows, 2, "U");
    if (!array) return undefined;
    const { values, shape, strides } = array;
    return range(shape[1]).map((n) => values[example * strides[0] + n * strides[1]]);
  }
  const answers = setting(archive, "answers", "iu", 1);
  if (answers < 1 || answers > outputs) throw misfit("answers");
  const image = batched("image", 1, 4)?.at(0);
  const sizes = wholeNumbers(archive, "windows", 2 ** 16);
  const [types, grid, size, stride] = sizes;
  const isOutside = image && stride * (grid - 1) + size > Math.min(...image.shape);
  const isUnlike = sizes.length !== 4 || sizes.includes(0) || types * grid ** 2 !== inputs;
  if (sizes.length && (isUnlike || isOutside)) throw misfit("windows");
  const given = archive.array("given", "U")?.values;
  return {
    ...{ changes, image, answers, model: setting(archive, "model", "U", "") },
    layer: setting(archive, "layer", "U", ""),
    hidden: Boolean(setting(archive, "hidden", "biu", false)),
    colourImage: batched("colour_image", 3, 4),
    signal: batched("signal", null, 3),
    tokens: words("tokens", null),
    voterNames: words("voter_names", inputs),
    u: batched("u", inputs, 3),
    wrongParts: batched("wrong_parts", changes.misled.length, 4),
    windows: sizes.length ? { types, grid, size, stride } : null,
    ...(given && { given: QUANTITIES.filter((name) => Array.from(given).includes(name)) }),
  };
}

/** @param {Archive} archive @param {string} name @param {string} kinds @param {unknown} usual */
function setting(archive, name, kinds, usual) {
  const array = archive.array(name, kinds);
  if (array && array.values.length !== 1) throw misfit(name);
  return array ? array.values[0] : usual;
}

/** @param {Archive} archive @param {string} name @param {number} below @returns {number[]} */
function wholeNumbers(archive, name, below) {
  const { values = [], shape = [0] } = archive.array(name, "iu") ?? {};
  const list = Array.from(values);
  if (shape.length !== 1 || list.length > below || list.some((n) => n < 0 || n >= below))
    throw misfit(name);
  return list;
}
