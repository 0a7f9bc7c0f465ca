// @ts-check
// What the network makes of the shared digit.

import { context } from "../shell/context.js";
import { follow } from "../shell/follow.js";
import { update } from "../shell/store.js";
import { inked } from "./source.js";

/**
 * @typedef {{index: number, type: number, row: number, column: number, top: number,
 *   left: number}} Voter
 * @typedef {object} Sight  The reply to "see". b, c and agreement are [iteration][voter][class].
 * @property {string} image
 * @property {number} winner
 * @property {number[][]} v
 * @property {number[][]} lengths
 * @property {Voter[]} voters
 * @property {number} share
 * @property {number[][][]} b
 * @property {number[][][]} c
 * @property {number[][][]} agreement
 * @property {Record<string, any>[]} progress
 * @property {import("../widgets/capsule.js").Decoded} decoded  The winner, with no slider moved.
 */

/**
 * Follow the digit, and show the result on its pad.
 * @param {ReturnType<typeof import("./pad.js").pad>} pad
 * @param {(sight: Sight | null) => void} [show]
 * @returns {() => Sight | null}  The latest. Watchers of the view may depend on it.
 */
export function followSight(pad, show) {
  /** @type {Sight | null} */
  let latest = null;
  follow(
    "see",
    () => inked() && { source: inked() },
    (/** @type {Sight | null} */ sight) => {
      latest = sight;
      pad.show(
        sight && {
          image: sight.image,
          name: context.model.names[sight.winner],
          length: sight.lengths[sight.lengths.length - 1][sight.winner],
        },
      );
      show?.(sight);
      update();
    },
  );
  return () => latest;
}
