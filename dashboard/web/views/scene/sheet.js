// @ts-check
// The sheet: ink, and over it what the network makes of the ink.

import { asMoved, SPAN } from "../../maths/scene/sheet.js";
import { classes, h, useLab } from "../../ui/h.js";
import { PenCanvas } from "../../ui/pen.js";
import { Handle, obeyKey, useGrab } from "./grab.js";
import { equationMarks, pins, votesFor, wholeMarks } from "./marks.js";
import { ITERATIONS } from "./subject.js";

export const GRID = 100; // the sheet's units in one square
const ruled = (/** @type {number} */ length) =>
  Array.from({ length: Math.ceil(length / GRID) }, (_, n) => ((length / 2) % GRID) + n * GRID);
const GRID_LINES = [
  ...ruled(SPAN[0]).map((x) => `M${x} 0V${SPAN[1]}`),
  ...ruled(SPAN[1]).map((y) => `M0 ${y}H${SPAN[0]}`),
].join("");

/**
 * @typedef {object} SheetProps
 * @property {import("./subject.js").Subject} subject
 * @property {"votes" | "part" | "frames"} [shows]  Beside the parts and the frames.
 * @property {number} [step]  Of routing. By default the last.
 * @property {() => void} [onPart]  With it, a tap chooses a part, and then this is called.
 */

/** @param {SheetProps} props */
export function Sheet({ subject, shows = "votes", step = ITERATIONS, onPart }) {
  const { t, root } = useLab();
  const { scene, tool, sheet, write } = subject;
  const grab = useGrab(subject, onPart);
  const pen = h(PenCanvas, {
    ...{ span: SPAN, pen: 13, resolution: 1500, label: t("scenes.canvas") },
    ink: () => ({ strokes: asMoved(sheet()).strokes }),
    begin: (point) => write([...subject.ownStrokes(), [point]]),
    extend: write,
  });
  const whole = scene?.chosen;
  const rival = shows === "votes" && whole && scene.sheet.rival !== null && scene.rivalOf(whole);
  const marks = h(
    "svg",
    { class: "scene-marks", viewBox: `0 0 ${SPAN.join(" ")}`, "aria-hidden": true, ...grab },
    h("path", { class: "grid", d: GRID_LINES }),
    h("g", {}, scene && wholeMarks(scene, step, shows !== "votes")),
    rival && h("g", { class: "rival", testid: "rival-votes" }, pins(votesFor(scene, whole, rival))),
    shows === "part" && scene?.shownVote && equationMarks(scene.shownVote),
    tool.value === "move" && h(Handle, { subject }),
  );
  const onkeydown = (/** @type {KeyboardEvent} */ event) => obeyKey(subject, event);
  /** Writing does not give the sheet the keys, or a clicker's arrows would then move the ink.
   * @param {MouseEvent} event */
  function onmousedown(event) {
    if (tool.value !== "draw") return;
    event.preventDefault();
    root.focus({ preventScroll: true });
  }
  const look = classes("sheet", `tool-${tool.value}`, `shows-${shows}`);
  return h(
    "div",
    {
      class: look,
      tabindex: 0,
      role: "application",
      "aria-label": t("scenes.keys"),
      onkeydown,
      onmousedown,
    },
    pen,
    marks,
    h(Hint, { subject }),
    h("span", { class: "hint keys unsaved" }, t("scenes.keys")),
  );
}

/** @param {import("./subject.js").Props} props */
function Hint({ subject: { sheet, tool } }) {
  const { t } = useLab();
  const { strokes, example } = sheet();
  if (!strokes.length) return h("span", { class: "over" }, t("scenes.hints.empty"));
  const hint = tool.value === "move" ? "move" : example && "example";
  return hint && h("span", { class: "hint unsaved" }, t(`scenes.hints.${hint}`));
}
