// @ts-check
// The digit that all pages share, and what the user has chosen in its trace.

import { defaults, noSelection } from "./view.js";

/**
 * @typedef {import("./lab.js").Lab} Lab
 * @typedef {import("./view.js").Source} Source
 * @typedef {import("./store.js").Changes} Changes
 * @typedef {import("../maths/trace.js").Trace} Trace
 */

// For a model that has no samples to open with.
// biome-ignore format: one stroke
const SEVEN = { strokes: [[[290, 260], [500, 250], [710, 240], [590, 470], [440, 800]]] };
/** The knobs that change one digit's pose, and so do not carry over to the next. */
const OF_ONE_DIGIT = ["agreement.slant", "agreement.thickness"];

/** @param {Lab} lab @returns {Source} */
export function opening({ model }) {
  const sample = model.agreement?.cases.clear ?? model.clear[0];
  return sample ? { pixels: sample.pixels } : SEVEN;
}

/** @param {Lab} lab @returns {Source} */
export function source(lab) {
  const { prepared } = lab.view;
  return prepared?.page === lab.page ? prepared.source : (lab.view.source ?? opening(lab));
}

/** The digit, or null while the canvas is empty. @param {Lab} lab */
export function inked(lab) {
  const now = source(lab);
  return now.pixels || now.strokes?.length ? now : null;
}

/** All that meant something only for the last digit, at its defaults. @param {Lab} lab */
function afresh({ view }) {
  const knobs = Object.entries(view.knobs).filter(([name]) => !OF_ONE_DIGIT.includes(name));
  return { ...noSelection(), knobs: Object.fromEntries(knobs) };
}

/** Another digit. @param {Lab} lab @param {Source} next @param {Changes} [alongside] */
export const replace = (lab, next, alongside) =>
  lab.act({ ...afresh(lab), source: next, ...alongside });

/** Another digit for this page alone. @param {Lab} lab @param {Source} next @param {Changes} [alongside] */
export const prepare = (lab, next, alongside) =>
  lab.act({ ...afresh(lab), prepared: { page: lab.page, source: next }, ...alongside });

/**
 * The view with another model.
 * Drawings and pictures suit any model. Samples, selections and sliders belong to the old one.
 * @param {Lab} lab @param {string} name
 */
export function withModel({ model, view }, name) {
  const { knobs, routingTab, poseTab, picture, comparedRun, step } = view;
  const samples = [...model.clear, ...model.hard].map(({ pixels }) => pixels);
  const [source, pinned] = [view.source, view.pinned].map((digit) =>
    samples.includes(digit?.pixels ?? "") ? null : digit,
  );
  const kept = { source, pinned, knobs, routingTab, poseTab, picture, comparedRun, step };
  const { sheets, symbols, draft } = view;
  return { ...defaults(), ...kept, sheets, symbols, draft, model: name };
}

/** The iteration that the view names, or else the last. @param {Lab} lab @param {{last: number}} trace */
export const chosenIteration = ({ view }, { last }) => Math.min(view.iteration ?? last, last);

/** The output that the view names, or else the longest. @param {Lab} lab @param {Trace} trace */
export const chosenOutput = ({ view }, trace) =>
  view.output !== null && view.output < trace.names.length ? view.output : trace.winner;

/**
 * The sliders' offsets mean something else on another capsule, so they do not carry over.
 * @param {Lab} lab @param {Trace | null} trace @param {number | null} output
 * @param {Changes} [alongside]
 */
export function chooseOutput({ view, act }, trace, output, alongside) {
  const isSame = (output ?? trace?.winner) === (view.output ?? trace?.winner);
  act({ output, ...alongside, ...(!isSame && { offsets: [], named: [] }) });
}
