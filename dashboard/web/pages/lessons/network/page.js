// @ts-check

import { pad } from "../../../draw/pad.js";
import { inked } from "../../../draw/source.js";
import { context } from "../../../shell/context.js";
import { attr, fill, h } from "../../../shell/dom.js";
import { follow } from "../../../shell/follow.js";
import { watch } from "../../../shell/store.js";
import { rich, t, whole } from "../../../shell/text.js";
import { chart } from "../../../widgets/chart.js";
import { button } from "../../../widgets/controls.js";
import { paint, picture } from "../../../widgets/image.js";
import { knob } from "../../../widgets/knobs.js";
import { formula, lesson } from "../frame.js";

const LAYERS = ["input", "conv", "primary", "votes", "digits", "decoder"];

export default function network() {
  const drawing = pad({ small: true });
  const open = knob("network.layer", 1, 0, LAYERS.length - 1);

  const overview = LAYERS.map((name, index) => {
    const thumbnail = picture("");
    const [shape, parameters] = ["shape", "parameters"].map((each) =>
      h("span", { class: "note", testid: `${each}-${name}` }),
    );
    const element = button("", () => open.set(index), { testid: `layer-${name}` });
    fill(element, thumbnail, h("b", {}, t(`network.layers.${name}.name`)), shape, parameters);
    watch(open.get, (chosen) => attr(element, { "aria-pressed": chosen === index }));
    return { name, element, thumbnail, shape, parameters };
  });

  const activations = chart("activations");
  const sum = formula();
  follow(
    "layers",
    () => inked() && { source: inked(), layer: LAYERS[open.get()] },
    (reply) => {
      drawing.show(reply);
      for (const { name, thumbnail, shape, parameters } of overview) {
        const layer = reply?.layers[name];
        paint(thumbnail, layer?.thumbnail);
        if (!layer) continue;
        fill(shape, layer.shape.join(" × "));
        fill(parameters, t("network.parameters", { n: whole(layer.parameters) }));
      }
      fill(sum, reply ? describe(reply, LAYERS[open.get()]) : t("home.empty"));
      return activations.show(reply?.figure);
    },
  );

  const layers = h(
    "div",
    { class: "layers" },
    overview.map(({ element }) => element),
  );
  return lesson([drawing.element, layers, sum, activations.element]);
}

/** @param {any} reply @param {string} name */
function describe({ config, layers, length, name: winner }, name) {
  const { size, grid, capsules, names, window: side } = context.model;
  const values = {
    ...config,
    size,
    grid,
    capsules,
    side,
    winner,
    length: length.toFixed(2),
    classes: names.length,
    maps: layers.conv.shape[1],
    widths: [names.length * config.class_dim, ...config.decoder_widths, size * size].join(" → "),
    parameters: whole(layers[name].parameters),
  };
  return ["what", "sum"].map((key) => h("p", {}, rich(`network.layers.${name}.${key}`, values)));
}
