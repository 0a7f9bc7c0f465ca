// @ts-check
// A scene's two layers: as a parse tree, and one at a time in the debugger.

import { firstLayer, partsInOrder, secondLayer } from "../../maths/scene/traces.js";
import { segments } from "../../ui/controls.js";
import { h, note, useLab, useMemo } from "../../ui/h.js";
import { TraceDebugger } from "../routing/trace-debugger.js";
import { Tree } from "../tree.js";
import { colourOf, ITERATIONS } from "./subject.js";

/** @typedef {import("./subject.js").Props} Props */

/** @param {Props & {step?: number, open?: (layer: number) => void, opened?: number | null}} props */
export function ParseTree({ subject: { scene }, step = ITERATIONS, open, opened }) {
  const { t, theme, colours } = useLab();
  if (!scene?.wholes.length) return h("div", { class: "no-tree" }, note(t("scenes.tree.empty")));
  const { wholes, numbers } = scene;
  const [k, isSettled] = [Math.min(step, scene.last), step > scene.last];
  const [parts, hasLone] = [partsInOrder(scene), wholes.some(({ column }) => column < 0)];
  const second = secondLayer(scene, hasLone);
  if (!isSettled)
    second.c = second.c.map((all) => all.map((shares) => Array.from(shares, () => 0)));
  else second.c = second.c.map(() => second.c[second.last]);

  /** @type {import("../../maths/tree.js").Looks} */
  const look = (layer, side, n) => {
    if (side === "voter") {
      const owner = k > 0 && wholes.find((whole) => scene.coupling(k, parts[n], whole) > 0.5);
      return { length: 0.8, colour: owner ? colourOf(scene, owner, theme) : colours.muted };
    }
    if (layer === 0) {
      const name = isSettled && wholes[n].column >= 0 && { name: wholes[n].name };
      return { colour: colourOf(scene, wholes[n], theme), ...name };
    }
    if (!isSettled) return { length: 0, name: "?" };
    return numbers[n]
      ? { colour: colours.text }
      : { colour: colours.border, name: t("scenes.tree.none") };
  };
  const titles = [t("scenes.tree.first"), t("scenes.tree.second")];
  const traces = [firstLayer(scene, false), second];
  return h(Tree, { traces, iteration: k, look, titles, open, opened, isExplained: false });
}

/** @param {Props} props */
export function LayerDebugger({ subject: { scene } }) {
  const { view, act, t } = useLab();
  const layer = view.sceneLayer;
  const trace = useMemo(
    () => (scene?.wholes.length ? (layer ? secondLayer : firstLayer)(scene) : null),
    [scene, layer],
  );
  const layers = [t("scenes.tree.first"), t("scenes.tree.second")];
  const choose = (/** @type {number} */ sceneLayer) => act({ sceneLayer });
  return [
    h(
      "div",
      { class: "headline" },
      segments(t("scenes.tabs.debugger"), [...layers.entries()], layer, choose, "layer"),
      h("span", { class: "note grow" }, t(trace ? "scenes.tree.vectors" : "scenes.tree.empty")),
    ),
    trace && h(TraceDebugger, { trace }),
  ];
}
