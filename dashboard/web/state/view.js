// @ts-check
// The view: all that the user has chosen. One table gives each field's default and what it may hold.

import { imageOf } from "../maths/image.js";

/**
 * @typedef {import("../backends/calls.js").Source} Source
 * @typedef {import("../backends/calls.js").WhatIf} WhatIf
 * @typedef {{rotation: number, x: number, y: number, scale: number, thickness: number}} Change
 * @typedef {ReturnType<typeof defaults>} View
 * @typedef {(value: any) => boolean} Test
 */

export const MAX_POINTS = 5000; // as in calls/inputs.py
export const MAX_STROKES = 200; // on a sheet
export const SYMBOL_LIMITS = { symbols: 12, examples: 5, letters: 24, points: 400 };
export const MAX_ITERATIONS = 10; // as in calls/trace.py
export const MAX_SILENCED = 4000;
export const MAX_WRONG_PARTS = 64;

/** The ends of the equivariance sliders. @type {Record<keyof Change, [number, number]>} */
export const CHANGE_RANGES = {
  rotation: [-90, 90],
  x: [-8, 8],
  y: [-8, 8],
  scale: [0.5, 1.5],
  thickness: [-2, 2],
};

/** @type {(low: number, high: number) => Test} */
const number = (low, high) => (value) => typeof value === "number" && value >= low && value <= high;
/** @type {(low: number, high: number) => Test} */
const whole = (low, high) => (value) => Number.isInteger(value) && number(low, high)(value);
/** @type {(test: Test, most: number) => Test} */
const list = (test, most) => (value) =>
  Array.isArray(value) && value.length <= most && value.every(test);
/** @type {(...values: string[]) => Test} */
const oneOf =
  (...values) =>
  (value) =>
    values.includes(value);
/** @type {(tests: Record<string, Test>) => Test} */
const record = (tests) => (value) =>
  value?.constructor === Object &&
  Object.entries(value).every(([name, each]) => Object.hasOwn(tests, name) && tests[name](each));
/** @type {Test} */
const flag = (value) => typeof value === "boolean";
/** @type {Test} */
const text = (value) => typeof value === "string";

const [index, anyNumber] = [whole(0, 2 ** 20 - 1), number(-1e6, 1e6)];
const [indices, vector] = [list(index, MAX_SILENCED), list(number(-10, 10), 256)];
const stroke = list((point) => list(anyNumber, 2)(point) && point.length === 2, MAX_POINTS);
/** @type {(points: number) => Test} */
const strokes = (points) => (value) => list(stroke, points)(value) && value.flat().length <= points;
const source = record({
  strokes: strokes(MAX_POINTS),
  pixels: (value) => typeof value === "string" && Number.isInteger(imageOf(value).width),
});
const whatIf = record({
  routingOff: flag,
  untrained: flag,
  voters: indices,
  types: indices,
  cells: indices,
});
const change = record(
  Object.fromEntries(Object.entries(CHANGE_RANGES).map(([axis, ends]) => [axis, number(...ends)])),
);
/** @type {(tests: Record<string, Test>) => Test} */
const complete = (tests) => (value) =>
  record(tests)(value) && Object.keys(value).length === Object.keys(tests).length;
const run = complete({
  choices: complete({
    ...{ rule: text, iterations: index, rate: anyNumber, images: index, seed: index },
    ...{ reconstructs: flag, draws: flag },
  }),
  frames: list(
    complete({ step: index, loss: anyNumber, accuracy: anyNumber, coupling: anyNumber }),
    100,
  ),
});

/** @type {(tests: Record<string, Test>) => Test} */
const fullRecord = (tests) => (value) =>
  record(tests)(value) && Object.keys(value).length === Object.keys(tests).length;
/** @type {(test: Test) => Test} */
const orNull = (test) => (value) => value === null || test(value);
/** @type {(count: number) => Test} */
const numbers = (count) => (value) => list(anyNumber, count)(value) && value.length === count;
/** Strokes, none of them empty. @type {(points: number) => Test} */
const ink = (points) => (value) =>
  strokes(points)(value) && value.every((/** @type {unknown[]} */ each) => each.length);
const sheet = fullRecord({
  strokes: (value) => ink(MAX_POINTS)(value) && value.length <= MAX_STROKES,
  held: orNull(list(index, MAX_STROKES)),
  move: fullRecord({ x: anyNumber, y: anyNumber, turn: anyNumber, size: number(0.1, 10) }),
  focus: orNull(numbers(2)),
  part: orNull(fullRecord({ pose: numbers(4), name: text, guess: index })),
  rival: orNull(text),
  example: orNull(text),
});
/** Any short text on one line, but for a digit's name. @type {Test} */
export const isSymbolName = (value) =>
  text(value) &&
  [...value].length <= SYMBOL_LIMITS.letters &&
  !/^\s*\d?$|[\p{Cc}\p{Cs}]/u.test(value);
const example = (/** @type {any} */ value) => ink(SYMBOL_LIMITS.points)(value) && value.length > 0;
const symbol = fullRecord({
  name: isSymbolName,
  examples: (value) => list(example, SYMBOL_LIMITS.examples)(value) && value.length > 0,
});

/**
 * A field with no test stays out of links and of storage.
 * @template T @param {T} initial @param {Test} [test]
 */
const field = (initial, test) => ({ initial, test, isLooking: false });
/** A field that says where the user is looking. Undo takes back a run of such moves at once.
 * @template T @param {T} initial @param {Test} test */
const looking = (initial, test) => ({ initial, test, isLooking: true });

// Links omit what has its default, so a default that changes needs a new version in links.js.
const FIELDS = {
  /** Null: the served model. */
  model: field(/** @type {string | null} */ (null), text),
  /** Null: the model's first sample. */
  source: field(/** @type {Source | null} */ (null), source),
  /** A page's prepared case, which stands in for the source on that page alone. */
  prepared: field(
    /** @type {{page: string, source: Source} | null} */ (null),
    complete({ page: text, source }),
  ),
  /** The source's true classes, where it is a labelled image. */
  truth: field(/** @type {number[]} */ ([]), list(index, 2)),
  pinned: field(/** @type {Source | null} */ (null), source),

  /** Null: as in training. */
  iterations: field(/** @type {number | null} */ (null), whole(1, MAX_ITERATIONS)),
  /** Null: the last. */
  iteration: looking(/** @type {number | null} */ (null), whole(0, 99)),
  /** The line of the rule that has just run. Null: the debugger has not started. */
  line: looking(/** @type {number | null} */ (null), index),
  /** Null: the strongest. */
  voter: field(/** @type {number | null} */ (null), index),
  /** Null: the longest. */
  output: field(/** @type {number | null} */ (null), index),
  arrangement: field("strongest", oneOf("strongest", "type", "position")),
  showChange: field(false, flag),
  routingTab: looking(
    "votes",
    oneOf("pair", "votes", "support", "convergence", "whatIf", "export"),
  ),
  whatIf: field(
    /** @type {WhatIf} */ ({
      routingOff: false,
      untrained: false,
      voters: [],
      types: [],
      cells: [],
    }),
    whatIf,
  ),

  /** Null: the runner-up. */
  rival: field(/** @type {number | null} */ (null), index),
  /** The voters that are shown a wrong part. */
  wrongParts: field(/** @type {number[]} */ ([]), list(index, MAX_WRONG_PARTS)),

  offsets: field(/** @type {number[]} */ ([]), vector),
  named: field(/** @type {number[]} */ ([]), vector),
  holdLength: field(false, flag),
  poseTab: looking("sweep", oneOf("sweep", "morph", "equivariance")),
  sweepRange: field(0.25, number(0.05, 0.5)),
  bySpread: field(false, flag),
  blend: field(0.5, number(0, 1)),
  change: field({ rotation: 0, x: 0, y: 0, scale: 1, thickness: 0 }, change),
  axis: field(/** @type {keyof Change} */ ("rotation"), oneOf(...Object.keys(CHANGE_RANGES))),

  /** The Scenes page's sheet and the story's, by name. One that is not here is as it opens. */
  sheets: field(
    /** @type {Record<string, import("../maths/scene/sheet.js").Sheet>} */ ({}),
    (value) => list(sheet, 20)(Object.values(value)),
  ),
  symbols: field(
    /** @type {import("../maths/scene/reading.js").Taught[]} */ ([]),
    list(symbol, SYMBOL_LIMITS.symbols),
  ),
  /** A symbol that is being drawn, and has not been taught yet. */
  draft: field(/** @type {number[][][]} */ ([]), ink(MAX_POINTS)),
  sceneTab: looking("votes", oneOf("votes", "part", "teach", "debugger")),
  /** Of a sheet's routing. Null: the last. */
  sceneStep: looking(/** @type {number | null} */ (null), index),
  /** The layer that a sheet's debugger shows. */
  sceneLayer: looking(0, whole(0, 1)),

  /** The name of the story's step. Null: where the reader left off. */
  step: looking(/** @type {string | null} */ (null), text),
  /** A step's or a claim's own controls, by names such as "loss.alpha". */
  knobs: field(/** @type {Record<string, number>} */ ({}), (value) =>
    list(anyNumber, 2100)(Object.values(value)),
  ),

  /** The earlier run whose curves the Train page draws in grey. */
  comparedRun: field(
    /** @type {{choices: Record<string, string | number | boolean>,
     *   frames: Omit<import("../backends/calls.js").Frame, "model">[]} | null} */ (null),
    run,
  ),
  /** The last picture that was opened, with the steps that cleaned it. */
  picture: field(
    /** @type {{name: string, pixels: string, steps: {name: string, url: string}[]} | null} */ (
      null
    ),
  ),
  /** A file of votes, which stands in for the source on the routing page. */
  file: field(/** @type {{name: string, content: ArrayBuffer} | null} */ (null)),
  example: field(0),
  swapAxes: field(false),
  /** Whether to show the paper's routing of the file's votes in place of the file's own. */
  paper: field(false),
};

export function defaults() {
  const entries = Object.entries(FIELDS).map(([name, { initial }]) => [name, initial]);
  return /** @type {{[Name in keyof typeof FIELDS]: (typeof FIELDS)[Name]["initial"]}} */ (
    Object.fromEntries(entries)
  );
}

/** @param {...(keyof View)} names @returns {Partial<View>} */
export const defaultsOf = (...names) =>
  Object.fromEntries(names.map((name) => [name, FIELDS[name].initial]));

/** Selections and sliders at their defaults. They mean nothing for another digit. */
export const noSelection = () =>
  defaultsOf("prepared", "truth", "voter", "output", "rival", "wrongParts", "offsets", "named");

/** The same with the step and any "what if". They mean nothing for another network. */
export const noChoices = () => ({
  ...noSelection(),
  ...defaultsOf("iterations", "iteration", "line", "whatIf"),
});

/** @param {Partial<View>} changes */
export const onlyLook = (changes) =>
  Object.keys(changes).every((name) => FIELDS[/** @type {keyof View} */ (name)].isLooking);

/** The fields that may be written down. @param {Partial<View>} view @returns {Partial<View>} */
export const lasting = (view) =>
  Object.fromEntries(
    Object.entries(view).filter(([name]) => FIELDS[/** @type {keyof View} */ (name)].test),
  );

/**
 * Fields that were written down, checked. Throws on any that a view cannot hold.
 * @param {Record<string, any>} written @returns {Partial<View>}
 */
export function checked(written) {
  const entries = Object.entries(written).map(([name, value]) => {
    const { initial, test } = FIELDS[/** @type {keyof View} */ (name)];
    if (value !== initial && !test?.(value)) throw new RangeError(`${name} is not valid`);
    return [name, initial?.constructor === Object ? Object.assign({}, initial, value) : value];
  });
  return Object.fromEntries(entries);
}
