// @ts-check
// The image that the loss is about, which holds the classes that are ticked as present.

import { base64Of, imageOf } from "../../../maths/image.js";
import { same } from "../../../maths/same.js";
import { mostTypical, overlaid, squaredError } from "../../../maths/toys/loss.js";
import { norm, scaled } from "../../../maths/vectors.js";
import { inked, opening } from "../../../state/digit.js";
import { useFollow, useLab } from "../../../ui/h.js";

/**
 * @typedef {import("../../../state/lab.js").Lab} Lab
 * @typedef {import("../../../maths/trace.js").Trace} Trace
 * @typedef {NonNullable<ReturnType<typeof useLossInput>>} LossInput
 */

/**
 * The shared digit, or with several classes ticked, a digit of each in one image. Wherever the
 * user has chosen nothing (null), the network's own answer and lengths stand.
 * @param {(boolean | null)[]} ticked @param {(trace: Trace) => (number | null)[]} chosen
 */
export function useLossInput(ticked, chosen) {
  const lab = useLab();
  const { backend, model } = lab;
  const own = useFollow(
    () => ({ source: inked(lab) ?? opening(lab), excerpt: true }),
    backend.trace,
  );
  const answer = own?.answers() ?? [];
  const present = ticked.flatMap((isOn, j) => ((isOn ?? answer.includes(j)) ? j : []));
  const isOwn = present.length < 2 || present.every((j) => answer.includes(j));
  const made = useFollow(
    () => (own && !isOwn ? { own, present } : null),
    (request) => together(lab, request.own, request.present),
  );
  const { trace, reader } = made ?? { trace: own, reader: model };
  const lengths = trace && chosen(trace).map((length, j) => length ?? trace.lengths[trace.last][j]);

  // Each present class is decoded alone, in the network's direction and at the chosen length.
  return useFollow(
    () =>
      trace?.image && lengths
        ? { image: trace.image, v: trace.v[trace.last], lengths, present, reader }
        : null,
    async (request) => {
      const { image, v, lengths, present, reader } = request;
      const vectors = present.map((j) => scaled(v[j], lengths[j] / norm(v[j]) || 0));
      const alone = present.length
        ? await backend.decode({ vectors, outputs: present, model: reader.name })
        : [];
      const decoded = overlaid(alone, reader.size);
      return {
        ...request,
        alone,
        decoded,
        error: squaredError(decoded, image),
        isMade: Boolean(made),
      };
    },
  );
}

/** @param {Lab} lab @param {Trace} own @param {number[]} classes */
async function together({ backend, model }, own, classes) {
  /** A shipped model, if it has this one's classes. @param {string} name */
  async function shipped(name) {
    const other = model.models.includes(name) && (await backend.about(name));
    return other && same(other.names, model.names) ? other : model;
  }
  // The one was trained on pairs, and the other has samples of single digits.
  const [reader, single] = await Promise.all([shipped("overlap"), shipped("mnist")]);
  const images = classes.flatMap((j) => {
    if (j === own.winner && own.image && model.size === single.size) return [own.image];
    const samples = single.clear.filter(({ label }) => label === j);
    return mostTypical(samples.map(({ pixels }) => imageOf(pixels))) ?? [];
  });
  if (images.length < classes.length) return null;
  const source = { pixels: base64Of(overlaid(images, reader.size).data) };
  return { reader, trace: await backend.trace({ source, model: reader.name, excerpt: true }) };
}
