// @ts-check
// Decoded votes. The decoder draws any direction as a whole digit, so a vector's length is shown by
// its brightness, and each part is laid over its guess so that a misfit shows.

import { colourImage, levelAt } from "../../maths/image.js";
import { partImage, partOf } from "../../maths/trace.js";
import { norm } from "../../maths/vectors.js";
import { rgb } from "../../ui/colours.js";

const FAINTEST = 0.3; // the brightness of a vector of no length
const INKED = 110; // a guess that is this bright has a stroke there
const LONG = 0.9; // the length that the margin loss asks of a digit that is present

/** @param {number} share  Of a full length. */
const brightness = (share) => FAINTEST + (1 - FAINTEST) * Math.min(share || 0, 1);

/** Each part; by output, each part's guess; and by output, each iteration's consensus.
 * @param {import("../../state/lab.js").Lab} lab @param {import("./guesses.js").Guesses} guesses */
export function picturesOf({ setup }, { trace, sound, voters, outputs, decoded }) {
  const [fits, misfits] = [setup.palettes.dark.negative, setup.palettes.dark.positive].map(rgb);
  // A full length is the median of the winner's votes, for both rows.
  const lengths = voters.map((i) => norm(sound.uHat[i][outputs[0]])).sort((a, b) => a - b);
  const full = lengths[lengths.length >> 1];

  /** @param {import("../../maths/image.js").Image} image @param {number} i @param {number} j */
  function guess(image, i, j) {
    const [part, light] = [partOf(trace, i), brightness(norm(trace.uHat[i][j]) / full)];
    return colourImage(image.width, image.height, (x, y) => {
      const [level, cover] = [levelAt(image, x, y), ((part(x, y) ?? 0) / 255) ** 2];
      const shade = light * level * (1 - cover);
      return cover
        ? (level >= INKED ? fits : misfits).map((ink) => shade + ink * cover)
        : [shade, shade, shade];
    });
  }
  return {
    parts: voters.map((i) => partImage(trace, i)),
    guesses: outputs.map((j, n) => voters.map((i, slot) => guess(decoded[n][slot], i, j))),
    wholes: outputs.map((j, n) =>
      trace.lengths.map((row, k) => {
        const [image, light] = [decoded[n][voters.length + k], brightness(row[j] / LONG)];
        return { ...image, data: image.data.map((level) => light * level) };
      }),
    ),
  };
}
