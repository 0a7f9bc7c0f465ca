// @ts-check
// What the network of poses computed, as things with names. capsule_core/model/poses/scene.py
// reads the same tensors in Python. Here i is a part, j a whole, n a number and k an iteration.

import { range } from "../numbers.js";
import { highestFirst } from "../vectors.js";
import { angleOf, apply, closeness, compose, HALF_TURN, IDENTITY, inverse } from "./poses.js";

/**
 * @typedef {import("./poses.js").Pose} Pose
 * @typedef {import("../vectors.js").Vector} Vector
 * @typedef {{name: string, pose: Pose}} Reading
 * @typedef {{part: Pose, W: Pose, guess: number, pose: Pose, strength: number, fit: number}} Vote
 *
 * @typedef {object} Reply  From calls/scene.py.
 * @property {(string | null)[]} names  Of the classes. Null is one that was not looked for.
 * @property {Record<string, any>} tensors
 * @property {import("../trace.js").Rule} rule
 *
 * @typedef {object} Whole
 * @property {number} row  Its place in the tensors.
 * @property {string} name
 * @property {Pose} pose
 * @property {number} presence
 * @property {Reading[]} alone  With no number's help: both of a 6 and a 9, the more upright first.
 * @property {number[]} parts  Those that routing handed to it.
 * @property {number} column  Its number's place in the tensors, or −1.
 *
 * @typedef {{column: number, text: string, pose: Pose, presence: number, wholes: Whole[]}} Numeral
 */

/** @type {Record<string, string | undefined>} */
export const UPSIDE_DOWN = Object.assign(Object.create(null), { 6: "9", 9: "6" });
const SYMMETRIC = ["0", "1", "8"]; // the same digit upside down
const DIGITS = 10;
const TOLERANCE = 2; // of a taught symbol's votes, as in memory.py

/** @param {Vector} values */
const largestAt = (values) => Array.from(values).indexOf(Math.max(...values));

export class Scene {
  /** @param {Reply} reply @param {import("../image.js").Image} image
   * @param {Pose} [camera]  Takes the image's pixels to the units that poses are given in. */
  constructor({ names, tensors, rule }, image, camera = IDENTITY) {
    this.names = names;
    this.tensors = tensors;
    this.rule = rule;
    this.image = image;
    this.camera = camera;
    this.last = tensors["wholes.routed.c"].length - 1;
    /** @type {Pose[]} */
    this.parts = tensors["parts.pose"].map(this.placed);

    /** @param {string} layer @returns {number[]} */
    const found = (layer) => {
      const places = tensors[`${layer}.found`];
      return range(places.length).filter((at) => places[at]);
    };
    /** @type {number[]} */
    const owners = tensors["wholes.routed.c"][this.last].map(largestAt);
    const wholes = found("wholes").map((row) => this.#whole(row, owners));
    /** @type {Numeral[]} */
    this.numbers = found("numbers").map((column) => this.#number(column, wholes));
    /** The numbers' digits as they are read, and then the others from left to right. */
    this.wholes = [
      ...this.numbers.flatMap((number) => number.wholes),
      ...wholes.filter(({ column }) => column < 0).sort((a, b) => a.pose[0] - b.pose[0]),
    ];
    this.unexplained = range(owners.length).filter((i) => !tensors["wholes.found"][owners[i]]);
  }

  /** @param {Pose} pose */
  placed = (pose) => compose(this.camera, pose);

  /** @param {number} row @param {number[]} owners @returns {Whole} */
  #whole(row, owners) {
    const { tensors, last } = this;
    const kind = tensors["wholes.kind"][row];
    const [name, pose] = [
      `${this.names[kind]}`,
      this.placed(tensors["wholes.routed.pose"][last][row]),
    ];
    const twin = kind < DIGITS && (SYMMETRIC.includes(name) ? name : UPSIDE_DOWN[name]);
    const ways = [
      { name, pose },
      ...(twin ? [{ name: twin, pose: compose(pose, HALF_TURN) }] : []),
    ];
    ways.sort((a, b) => Math.abs(angleOf(a.pose)) - Math.abs(angleOf(b.pose)));
    const alone = twin === name ? ways.slice(0, 1) : ways;

    const column = tensors["numbers.number"][row];
    const settled = tensors["numbers.found"][column] && {
      name: this.names[tensors["numbers.kind"][row]],
      pose: this.placed(tensors["numbers.pose"][row]),
      column,
    };
    const parts = range(owners.length).filter((i) => owners[i] === row);
    const presence = tensors["wholes.routed.presence"][last][row];
    return { row, presence, alone, parts, column: -1, ...(settled || alone[0]) };
  }

  /** @param {number} column @param {Whole[]} all @returns {Numeral} */
  #number(column, all) {
    const pose = this.placed(this.tensors["numbers.routed.pose"][this.last][column]);
    const along = (/** @type {Whole} */ whole) => apply(inverse(pose), whole.pose)[0];
    const wholes = all
      .filter((whole) => whole.column === column)
      .sort((a, b) => along(a) - along(b));
    const presence = this.tensors["numbers.routed.presence"][this.last][column];
    return { column, pose, presence, wholes, text: wholes.map(({ name }) => name).join("") };
  }

  /** c_ij. @param {number} k @param {number} i @param {Whole} whole @returns {number} */
  coupling(k, i, whole) {
    return this.tensors["wholes.routed.c"][k][i][whole.row];
  }

  /** The best that each class makes of a whole's parts. @param {Whole} whole
   * @returns {(Reading & {presence: number})[]} */
  readings({ row }) {
    return this.names.flatMap((name, kind) => {
      const pose = this.placed(this.tensors["wholes.reading_pose"][row][kind][0]);
      const presence = this.tensors["wholes.reading_presence"][row][kind][0];
      return name === null ? [] : [{ name, pose, presence }];
    });
  }

  /** A part's vote for a reading: that of its guesses which fits the reading best.
   * @param {number} i @param {Reading} reading @returns {Vote} */
  vote(i, reading) {
    const [part, kind] = [this.parts[i], this.names.indexOf(reading.name)];
    /** @type {Vote[]} */
    const guesses = this.tensors["parts.W"][i][kind].map(
      (/** @type {Pose} */ W, /** @type {number} */ guess) => {
        const [pose, strength] = [compose(part, W), this.tensors["parts.strength"][i][kind][guess]];
        return {
          part,
          W,
          guess,
          pose,
          strength,
          fit: strength * closeness(pose, reading.pose, kind < DIGITS ? 1 : TOLERANCE),
        };
      },
    );
    return guesses[highestFirst(range(guesses.length), (guess) => guesses[guess].fit)[0]];
  }

  /** The strongest of all of a part's votes, whichever class it is for. @param {number} i */
  loudest(i) {
    const strengths = this.tensors["parts.strength"][i].flatMap((/** @type {Vector} */ each) => [
      ...each,
    ]);
    const [part, at] = [this.parts[i], largestAt(strengths)];
    const pose = compose(part, this.tensors["parts.W"][i].flat()[at]);
    return { part, pose, strength: strengths[at] };
  }

  /** The vote of a part that was placed by hand, at the request's `probe`.
   * @param {{pose: Pose, name: string, guess: number}} probe */
  probed({ pose: part, name, guess }) {
    /** @type {Pose | undefined} */
    const W = this.tensors["probe.W"][this.names.indexOf(name)]?.[guess];
    return W && { part, W, guess, pose: compose(part, W) };
  }
}
