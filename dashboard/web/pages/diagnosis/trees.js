// @ts-check
// The trees of two inputs side by side, which show whether the tree changes with the input at all.

import { knob } from "../../state/knobs.js";
import { button, checkbox, select } from "../../ui/controls.js";
import { grow, h, halves, note, row, stack, useLab } from "../../ui/h.js";
import { Picture } from "../../ui/picture.js";
import { hasInput, Input } from "../../views/input.js";
import { Tree, treeKey } from "../../views/tree.js";

/** @typedef {import("../../maths/trace.js").Trace} Trace */

const WORDS = 6; // of a text, in its name

/** The left one, and the right one. @param {import("./page.js").Lab} lab @param {number} count */
export const chosenInputs = (lab, count) =>
  [0, 1].map((side) => knob(lab, `diagnosis.input.${side}`, side, 0, count - 1));

/** Only `inputs` are sure to hold the inputs themselves.
 * @param {{examples: Trace[][], inputs: Trace[][], layers: import("./page.js").Layer[],
 *   open: (layer: number) => void, opened: number | null}} props */
export function Trees({ examples, inputs, layers, open, opened }) {
  const lab = useLab();
  const paired = knob(lab, "diagnosis.paired", 1, 0, 1);
  const chosen = chosenInputs(lab, examples.length);
  const sides = chosen.slice(0, examples.length > 1 && paired.get() ? 2 : 1);
  const titles = layers.map(({ name }) => name);
  const ofPlaces = layers.map(
    ({ name, places }) => places > 1 && `${lab.t("diagnosis.one_place", { name, places })} `,
  );
  /** The debugger shows the left input. @param {number} side @param {number} layer */
  function openSide(side, layer) {
    if (!side) return open(layer);
    const [left, right] = chosen.map(({ get }) => get());
    const swapped = { [chosen[0].name]: right, [chosen[1].name]: left };
    lab.act({ knobs: { ...lab.view.knobs, ...swapped } });
    if (layer !== opened) open(layer);
  }
  const trees = sides.map((input, side) =>
    stack(
      h(Picker, { input, side, firsts: inputs.map(([first]) => first) }),
      h(Tree, {
        ...{ traces: examples[input.get()], titles, isExplained: false },
        open: (layer) => openSide(side, layer),
        opened: side ? null : opened,
      }),
    ),
  );
  const set = (/** @type {boolean} */ on) => paired.set(Number(on));
  const pairing = checkbox(lab.t("diagnosis.pair"), sides.length > 1, set, { testid: "pair" });
  return [
    row(h("h2", {}, lab.t("teaching.panels.tree")), grow(), examples.length > 1 && pairing),
    halves(trees),
    note(treeKey(lab, examples[0]), " ", ofPlaces, lab.t("diagnosis.click")),
  ];
}

/** @param {{input: import("../../state/knobs.js").Knob, side: number, firsts: Trace[]}} props */
function Picker({ input, side, firsts }) {
  const { t } = useLab();
  const [chosen, testid] = [input.get(), `input-${side}`];
  const names = firsts.map(({ tokens }, n) =>
    [t("diagnosis.input", { n }), ...(tokens?.slice(0, WORDS) ?? [])].join(" "),
  );
  const thumbs = firsts.map(({ image }, n) =>
    button(h(Picture, { image }), () => input.set(n), {
      ...{ class: "thumb", testid: `${testid}-${n}`, "aria-label": names[n] },
      "aria-pressed": n === chosen,
    }),
  );
  return h(
    "div",
    { class: "picker" },
    hasInput(firsts[chosen]) && h(Input, { trace: firsts[chosen] }),
    firsts[0].image
      ? h("div", { class: "row unsaved" }, thumbs)
      : select(t("diagnosis.inputs"), [...names.entries()], chosen, input.set, { testid }),
  );
}
