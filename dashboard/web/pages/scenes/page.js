// @ts-check
// Why capsules exist: a network whose capsules are poses reads any place, any angle and any size.

import { Tabs } from "../../ui/controls.js";
import { grow, h, note, row, stack, useLab } from "../../ui/h.js";
import { Panel } from "../../ui/panel.js";
import { Stepper, usePageSteps } from "../../ui/steps.js";
import { CnnReading } from "../../views/scene/cnn.js";
import {
  Cases,
  Found,
  prepared,
  SizeSlider,
  Tools,
  TurnSlider,
} from "../../views/scene/controls.js";
import { Equation, PartPicker } from "../../views/scene/equation.js";
import { LayerDebugger, ParseTree } from "../../views/scene/layers.js";
import { SceneSentence } from "../../views/scene/sentence.js";
import { Sheet } from "../../views/scene/sheet.js";
import { ITERATIONS, sceneSteps, useSheet } from "../../views/scene/subject.js";
import { Lesson, SymbolFiles, Symbols } from "../../views/scene/teach.js";
import { CloseUps, Rivals } from "../../views/scene/votes.js";

/** @typedef {import("../../views/scene/subject.js").Props} Props */

export const offers = () => false;
export const network = "poses";

/** @param {string} kind @param {...import("../../ui/h.js").Children} children */
const tab = (kind, ...children) => h("div", { class: `scene-tab ${kind}-tab` }, ...children);

/** @type {Record<string, (props: Props) => import("../../ui/h.js").Children>} */
const TABS = {
  votes: (props) => tab("votes", h(CloseUps, props), h(Rivals, { ...props, hasSheet: true })),
  part: (props) =>
    tab(
      "part",
      h(Equation, props),
      stack(note(useLab().rich("scenes.equation.hint")), h(PartPicker, props)),
    ),
  teach: (props) =>
    tab("teach", h(Lesson, props), stack(h(NextInTeaching), h(Symbols, props), h(SymbolFiles))),
  debugger: (props) => stack(h(LayerDebugger, props)),
};

function NextInTeaching() {
  const { view, t } = useLab();
  return h(
    "p",
    { "aria-live": "polite" },
    t(`scenes.teach.${view.symbols.length ? "next" : "first"}`),
  );
}

function RoutingSteps() {
  return h(Stepper, { steps: usePageSteps(sceneSteps(useLab())) });
}

export default function Scenes() {
  const lab = useLab();
  const { view, act, t } = lab;
  const subject = useSheet("scenes", () => prepared("opening"));
  const chosen = view.sceneTab;
  // The debugger has steps of its own, and the arrow keys belong to them.
  const isDebugging = chosen === "debugger";
  const step = isDebugging ? ITERATIONS : sceneSteps(lab).position;

  const onPart = () => act({ sceneTab: "part" });
  const seesEquation = chosen === "part" && (lab.alone.value?.name ?? "closer") === "closer";
  const sheet = h(Sheet, { subject, step, onPart, shows: seesEquation ? "part" : "votes" });
  const turn = h(TurnSlider, { subject });
  const small = [sheet, turn];
  const titles = Object.fromEntries(
    Object.keys(TABS).map((name) => [name, t(`scenes.tabs.${name}`)]),
  );
  const tabs = { titles, chosen, choose: (/** @type {string} */ sceneTab) => act({ sceneTab }) };
  /** @param {number} layer */
  function open(layer) {
    act({ sceneTab: "debugger", sceneLayer: layer });
    requestAnimationFrame(() =>
      lab.root.querySelector(".closer")?.scrollIntoView({ block: "nearest" }),
    );
  }
  const opened = isDebugging ? view.sceneLayer : null;
  return h(
    "div",
    { class: `workbench scenes on-${chosen}` },
    h(
      Panel,
      { name: "sheet" },
      row(h(Tools, { subject }), grow(), h(Cases, { subject })),
      sheet,
      h("div", { class: "beneath-sheet" }, h(Found, { subject }), turn, h(SizeSlider, { subject })),
    ),
    h(
      Panel,
      { name: "parse", needs: small },
      h(SceneSentence, { subject, step }),
      h(ParseTree, { subject, step, open, opened }),
      note(lab.rich("scenes.tree.hint")),
      !isDebugging && h(RoutingSteps),
    ),
    h(
      Panel,
      { name: "closer", class: "closer", isStill: true, needs: small },
      h(Tabs, tabs, h(TABS[chosen], { subject })),
    ),
    h(
      Panel,
      { name: "cnn", isStill: true, needs: small },
      h("h2", {}, t("scenes.cnn.title")),
      h(CnnReading, { subject }),
    ),
  );
}
