// @ts-check
// The network's layers in a row, one of them unfolded.

import { fixed, percent, whole } from "../../../maths/format.js";
import { sum } from "../../../maths/vectors.js";
import { inked, opening } from "../../../state/digit.js";
import { knob } from "../../../state/knobs.js";
import { button } from "../../../ui/controls.js";
import { h, useFollow, useLab, useLast } from "../../../ui/h.js";
import { Picture } from "../../../ui/picture.js";
import { Pad } from "../../../views/pad/pad.js";
import { Activations, thumbnailOf, tilesOf } from "./activations.js";
import { formula } from "./layout.js";

/**
 * @typedef {import("../../../state/lab.js").Lab} Lab
 * @typedef {import("../../../maths/trace.js").Layers} Layers
 */

const LAYERS = ["input", "conv", "primary", "votes", "digits", "decoder"];

/** @param {{isFull?: boolean}} props  With a canvas, and each layer's words and weights. */
export function NetworkLayers({ isFull }) {
  const lab = useLab();
  const { t } = lab;
  const open = knob(lab, "network.layer", 1, 0, LAYERS.length - 1);
  function request() {
    const source = inked(lab);
    return source && { source, excerpt: true, layers: true };
  }
  const trace = useFollow(request, lab.backend.trace);
  const all = useLast(trace?.layers?.all); // the same for every digit
  const tiles = trace?.layers && tilesOf(trace, trace.layers);
  const overview = LAYERS.map((name, index) => {
    const count = isFull && all && t("network.parameters", { n: whole(all[name].parameters) });
    const content = [
      h(Picture, { image: tiles && thumbnailOf(tiles[name]) }),
      h("b", {}, t(`network.layers.${name}.name`)),
      h("span", { class: "note", testid: `shape-${name}` }, all?.[name].shape.join("×")),
      count && h("span", { class: "note", testid: `parameters-${name}` }, count),
    ];
    return [
      index > 0 && h("span", { class: "note", "aria-hidden": true }, "→"),
      button(content, () => open.set(index), {
        testid: `layer-${name}`,
        "aria-pressed": open.get() === index,
      }),
    ];
  });
  const name = LAYERS[open.get()];
  return [
    isFull && h(Pad, { trace, kind: "small" }),
    h("div", { class: "layer-row" }, overview),
    isFull && formula(trace?.layers ? wordsOn(lab, name, trace, trace.layers) : t("network.empty")),
    h(Activations, { name, trace, layer: tiles?.[name] }),
  ];
}

/** How one convolution's or linear layer's weights are counted.
 * @param {Layers["all"][string]["steps"][0]} step */
function counted({ weight: [outputs, inputs, kernel], bias }) {
  const each = [inputs > 1 && inputs, kernel > 1 && `${kernel}²`].filter(Boolean).join(" × ") || 1;
  return bias ? `${outputs} × (${each} + 1)` : `${outputs} × ${each}`;
}

/** @param {Lab} lab @param {string} name @param {import("../../../maths/trace.js").Trace} trace
 * @param {Layers} layers */
function wordsOn({ model, text }, name, trace, { all }) {
  const { conv, votes, primary, decoder, [name]: layer } = all;
  const [channels, , kernel] = conv.steps[0].weight;
  const values = {
    ...{ ...model.windows, channels, kernel, image: model.size, maps: conv.shape[1] },
    ...{ capsules: trace.inputs, classes: votes.shape[1], iterations: trace.iterations },
    ...{ primary_dim: primary.shape[1], class_dim: model.dimensions },
    winner: trace.names[trace.winner],
    length: fixed(trace.lengths[trace.last][trace.winner]),
    widths: [...decoder.steps.map(({ weight }) => weight[1]), model.size ** 2].join(" → "),
    count: layer.steps.map(counted).join(" + "),
    parameters: whole(layer.parameters),
  };
  const key = `network.layers.${name}`;
  const what = model.hasParts && text.has(`${key}.of_parts`) ? "of_parts" : "what";
  return [what, "sum"].map((each) => h("p", {}, text.rich(`${key}.${each}`, values)));
}

/** Where most of a model's weights are, which differs from model to model.
 * @param {Lab} lab @returns {Promise<import("../steps.js").Answer>} */
export async function heaviestLayer(lab) {
  const { layers } = await lab.backend.trace({ source: opening(lab), excerpt: true, layers: true });
  const { conv, primary, votes, decoder } = /** @type {Layers} */ (layers).all;
  const counts = Object.entries({
    conv: conv.parameters + primary.parameters,
    votes: votes.parameters,
    decoder: decoder.parameters,
  }).sort((a, b) => b[1] - a[1]);
  const total = sum(counts.map(([, n]) => n));
  const values = Object.fromEntries(counts.map(([name, n]) => [name, percent(n / total)]));
  return { right: counts[0][0], values };
}
