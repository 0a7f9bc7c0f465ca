// @ts-check

import { pad } from "../../../views/pad/pad.js";
import { inked, opening } from "../../../state/digit.js";
import { attr, fill, h } from "../../../ui/h.js";
import { follow } from "../../../state/follow.js";
import { fixed, percent, whole } from "../../../maths/format.js";
import { sum } from "../../../maths/vectors.js";
import { button } from "../../../ui/controls.js";
import { picture } from "../../../ui/picture.js";
import { knob } from "../../../state/knobs.js";
import { card, formula, lesson } from "../frame.js";
import { activationMap, paintThumbnail, tilesOf } from "./activations.js";

/** @typedef {import("../../../maths/trace.js").Layers} Layers */

const LAYERS = ["input", "conv", "primary", "votes", "digits", "decoder"];

/** How one convolution's or linear layer's weights are counted. @param {Layers["all"][string]["steps"][0]} step */
function counted({ weight: [outputs, inputs, kernel], bias }) {
  const each = [inputs > 1 && inputs, kernel > 1 && `${kernel}²`].filter(Boolean).join(" × ") || 1;
  return bias ? `${outputs} × (${each} + 1)` : `${outputs} × ${each}`;
}

/** @param {import("../../../state/lab.js").Lab} lab */
export default function network(lab) {
  const { model, backend } = lab;
  const { has, rich, t } = lab.text;
  const open = knob(lab, "network.layer", 1, 0, LAYERS.length - 1);
  /** @param {import("../../../state/view.js").Source | null} source */
  const request = (source) => source && { source, excerpt: true, layers: true };
  const latest = follow(lab, () => request(inked(lab)), backend.trace);
  // Shapes and counts are the same for every digit, and are needed while the canvas is empty too.
  const sample = follow(lab, () => request(opening(lab)), backend.trace);

  const thumbnails = LAYERS.map(() => picture(""));
  const overview = LAYERS.map((name, index) => {
    const [shape, count] = ["shape", "parameters"].map((each) =>
      h("span", { class: "note", testid: `${each}-${name}` }),
    );
    const element = button("", () => open.set(index), { testid: `layer-${name}` });
    lab.store.watch(open.get, (chosen) => attr(element, { "aria-pressed": chosen === index }));
    lab.store.watch(sample, (trace) => {
      const layer = trace?.layers?.all[name];
      fill(shape, layer?.shape.join(" × "));
      fill(count, layer && t("network.parameters", { n: whole(layer.parameters) }));
    });
    return fill(
      element,
      thumbnails[index],
      h("b", {}, t(`network.layers.${name}.name`)),
      shape,
      count,
    );
  });

  const [activations, words] = [activationMap(lab), formula()];
  lab.store.watch(
    () => ({ trace: latest(), index: open.get() }),
    ({ trace, index }) => {
      const [name, tiles] = [LAYERS[index], trace?.layers && tilesOf(trace, trace.layers)];
      for (const [n, each] of LAYERS.entries()) paintThumbnail(thumbnails[n], tiles?.[each]);
      activations.show(name, trace, tiles?.[name]);
      if (!trace?.layers) return void fill(words, t("network.empty"));
      const { conv, votes, primary, decoder, [name]: layer } = trace.layers.all;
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
      const what = model.hasParts && has(`${key}.of_parts`) ? "of_parts" : "what";
      fill(
        words,
        [what, "sum"].map((each) => h("p", {}, rich(`${key}.${each}`, values))),
      );
    },
  );

  /** The answer differs from model to model. */
  function answer() {
    const all = sample()?.layers?.all;
    if (!all) return null;
    const [votes, decoder] = [all.votes.parameters, all.decoder.parameters];
    const counts = Object.entries({
      conv: all.conv.parameters + all.primary.parameters,
      votes,
      decoder,
    });
    const total = sum(counts.map(([, n]) => n));
    const values = Object.fromEntries(counts.map(([name, n]) => [name, percent(n / total)]));
    return { right: counts.sort((a, b) => b[1] - a[1])[0][0], values };
  }

  const { element: drawing } = pad(lab, latest, { small: true });
  return lesson(
    lab,
    answer,
    card(drawing, h("div", { class: "layers" }, overview), words, activations.element),
  );
}
