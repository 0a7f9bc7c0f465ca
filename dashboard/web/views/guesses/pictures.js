// @ts-check
// Decoded votes. The decoder draws any direction as a whole digit, so a vector's length is shown by
// its brightness, and each part is laid over its guess so that a misfit shows.

import { partOf } from "../../maths/trace.js";
import { norm } from "../../maths/vectors.js";
import { rgb } from "../../ui/colours.js";
import { paint, paintCells } from "../../ui/picture.js";

/** @typedef {import("./guesses.js").Guesses} Guesses */

const FAINTEST = 0.3; // the brightness of a vector of no length
const INKED = 110; // a guess that is this bright has a stroke there
const LONG = 0.9; // the length that the margin loss asks of a digit that is present

/** @param {number} share  Of a full length. */
const brightness = (share) => FAINTEST + (1 - FAINTEST) * Math.min(share || 0, 1);

/**
 * @param {import("../../state/lab.js").Lab} lab @param {HTMLCanvasElement} canvas
 * @param {Guesses} now @param {number} n  Which output. @param {number} slot
 */
export function paintGuess(
  { setup },
  canvas,
  { trace, sound, voters, outputs, pictures },
  n,
  slot,
) {
  const [guess, part] = [pictures[n][slot], partOf(trace, voters[slot])];
  const [fits, misfits] = [setup.palettes.dark.negative, setup.palettes.dark.positive].map(rgb);
  // A full length is the median of the winner's votes, for both rows.
  const lengths = voters.map((i) => norm(sound.uHat[i][outputs[0]])).sort((a, b) => a - b);
  const light = brightness(
    norm(trace.uHat[voters[slot]][outputs[n]]) / lengths[lengths.length >> 1],
  );
  const side = Math.sqrt(guess.length);
  paintCells(canvas, side, side, (x, y) => {
    const [level, cover] = [guess[y * side + x], ((part(x, y) ?? 0) / 255) ** 2];
    const shade = light * level * (1 - cover);
    return cover
      ? (level >= INKED ? fits : misfits).map((ink) => shade + ink * cover)
      : [shade, shade, shade];
  });
}

/** @param {HTMLCanvasElement} canvas @param {Guesses} now @param {number} n @param {number} k */
export function paintConsensus(canvas, { trace, voters, outputs, pictures }, n, k) {
  const light = brightness(trace.lengths[k][outputs[n]] / LONG);
  paint(canvas, pictures[n][voters.length + k], (level) => Array(3).fill(light * level));
}
