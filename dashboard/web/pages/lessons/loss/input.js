// @ts-check
// The image that the loss is about. It holds the classes that are ticked as present.

import { base64Of, bytesOf } from "../../../maths/image.js";
import { inked, opening } from "../../../state/digit.js";
import { follow } from "../../../state/follow.js";
import { same } from "../../../maths/same.js";
import { mostTypical, overlaid } from "../maths/loss.js";

/**
 * The shared digit, or with several classes ticked, a digit of each in one image.
 * @param {import("../../../state/lab.js").Lab} lab
 * @param {import("../../../state/knobs.js").Knob[]} marks
 */
export function lossInput(lab, marks) {
  const { backend, model } = lab;
  const own = follow(
    lab,
    () => ({ source: inked(lab) ?? opening(lab), excerpt: true }),
    backend.trace,
  );
  const answer = () => own()?.ranked().slice(0, model.digits) ?? [];
  /** The network's answer stands wherever the user has chosen nothing. */
  const present = () =>
    marks.flatMap((mark, j) => ((mark.isSet() ? mark.get() : answer().includes(j)) ? j : []));

  /** A shipped model, if it has this one's classes. @param {string} name */
  async function shipped(name) {
    const other = model.models.includes(name) && (await backend.about(name));
    return other && same(other.names, model.names) ? other : model;
  }

  /** @param {{classes: number[], trace: import("../../../maths/trace.js").Trace}} request */
  async function together({ classes, trace }) {
    // The one was trained on pairs, and the other has samples of single digits.
    const [reader, single] = await Promise.all([shipped("overlap"), shipped("mnist")]);
    const images = classes.flatMap((j) => {
      if (j === trace.winner && trace.image && model.size === single.size) return [trace.image];
      const samples = single.clear.filter(({ label }) => label === j);
      return mostTypical(samples.map(({ pixels }) => bytesOf(pixels))) ?? [];
    });
    if (images.length < classes.length) return null;
    const source = { pixels: base64Of(overlaid(images, reader.size)) };
    return { reader, trace: await backend.trace({ source, model: reader.name, excerpt: true }) };
  }

  const several = follow(
    lab,
    () => {
      const [classes, trace] = [present(), own()];
      const isOwn = classes.length < 2 || classes.every((j) => answer().includes(j));
      return trace && !isOwn ? { classes, trace } : null;
    },
    together,
  );
  return {
    present,
    trace: () => several()?.trace ?? own(),
    reader: () => several()?.reader ?? model,
    isMade: () => Boolean(several()),
  };
}
