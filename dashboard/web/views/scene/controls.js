// @ts-check
// The controls around a sheet, and the list of what was found on it.

import { fixed } from "../../maths/format.js";
import { CASES } from "../../maths/scene/cases.js";
import { SIZES, sheetOf } from "../../maths/scene/sheet.js";
import { button, Slider, segments } from "../../ui/controls.js";
import { classes, h, useLab } from "../../ui/h.js";
import { UndoRedo } from "../pad/pad.js";
import { degrees } from "./marks.js";
import { colourOf } from "./subject.js";

/** @typedef {import("./subject.js").Props} Props */

/** @param {keyof typeof CASES} name */
export const prepared = (name) => ({ ...CASES[name](), example: name });

/** @param {Props} props */
export function Tools({ subject }) {
  const { tool } = subject;
  const { t } = useLab();
  const tools = /** @type {const} */ (["draw", "move"]).map(
    (name) => /** @type {const} */ ([name, t(`scenes.tools.${name}`)]),
  );
  /** @param {"draw" | "move"} name */
  function take(name) {
    tool.value = name;
  }
  return h(
    "div",
    { class: "row unsaved" },
    segments(t("scenes.tools.name"), tools, tool.value, take, "tool"),
    h(UndoRedo),
    h(ClearSheet, { subject }),
  );
}

/** @param {Props} props */
export function ClearSheet({ subject: { tool, show } }) {
  function clear() {
    show(sheetOf([]));
    tool.value = "draw";
  }
  return button(useLab().t("draw.clear"), clear, { testid: "clear" });
}

/** @param {Props} props */
export function Cases({ subject: { scene, tool, show } }) {
  const { t } = useLab();
  const names = /** @type {const} */ (["upside_down", "six_or_nine", "scrambled", "crowding"]);
  const buttons = names.map((name) => {
    function open() {
      show(prepared(name), { sceneStep: null });
      tool.value = name === "crowding" ? "move" : "draw";
    }
    const look = { testid: `case-${name}`, "aria-pressed": scene?.sheet.example === name };
    return button(t(`scenes.cases.${name}.name`), open, look);
  });
  return h("div", { class: "row unsaved" }, h("span", { class: "note" }, t("scenes.try")), buttons);
}

/** What the sliders act on. @param {import("../../ui/h.js").Lab} lab @param {Props["subject"]} subject */
function inHand({ t }, { scene, sheet }) {
  const { held } = sheet();
  if (!held) return t("scenes.held.sheet");
  const whole = scene?.chosen;
  const isWhole = whole && scene.strokesOf(whole).every((n) => held.includes(n));
  return isWhole ? t("scenes.held.whole", { name: whole.name }) : t("scenes.held.ink");
}

/** @param {Props} props */
export function TurnSlider({ subject }) {
  const lab = useLab();
  const { move, strokes } = subject.sheet();
  return h(Slider, {
    ...{ label: lab.t("scenes.turn", { what: inHand(lab, subject) }), testid: "turn" },
    ...{ value: move.turn, min: -180, max: 180, step: 1, disabled: !strokes.length },
    readout: `${fixed(move.turn, 0)}°`,
    set: (turn) => subject.move({ turn }),
  });
}

/** @param {Props} props */
export function SizeSlider({ subject }) {
  const { move, strokes } = subject.sheet();
  return h(Slider, {
    ...{ label: useLab().t("scenes.size"), testid: "size", readout: `×${fixed(move.size)}` },
    ...{ value: move.size, min: SIZES[0], max: SIZES[1], rest: 1, disabled: !strokes.length },
    set: (size) => subject.move({ size }),
  });
}

/** A button for each whole, which chooses it. A second press takes the whole sheet again.
 * @param {Props} props */
export function Found({ subject: { scene, sheet, choose, hold } }) {
  const { t, theme } = useLab();
  /** @param {import("./subject.js").Whole} whole */
  function chip(whole) {
    if (!scene) return null;
    const isHeld = whole === scene.chosen && scene.sheet.held !== null;
    return button(whole.name, () => (isHeld ? hold(null) : choose(whole)), {
      class: classes("chip", whole === scene.chosen && "chosen"),
      style: `--own:${colourOf(scene, whole, theme)}`,
      title: t("scenes.chip", { angle: degrees(whole.pose), presence: fixed(whole.presence) }),
      testid: "whole",
      "aria-pressed": isHeld,
    });
  }
  /** @param {import("./subject.js").Whole[]} wholes @param {string} words @param {string} testid */
  const group = (wholes, words, testid) =>
    h("span", { class: "group", testid }, wholes.map(chip), h("span", { class: "note" }, words));
  const numbers = scene?.numbers.map(({ wholes, pose }) => group(wholes, degrees(pose), "number"));
  const others = (scene?.wholes ?? [])
    .filter(({ column }) => column < 0)
    .map((whole) => {
      const [angle, twin] = [degrees(whole.pose), whole.alone.at(1)];
      return group([whole], twin ? t("scenes.or", { angle, name: twin.name }) : angle, "lone");
    });
  return h(
    "div",
    { class: "row found-list" },
    h("h3", {}, t("draw.reads")),
    scene?.wholes.length
      ? [numbers, others]
      : h("span", { class: "note" }, !scene && sheet().strokes.length ? "…" : t("scenes.nothing")),
  );
}
