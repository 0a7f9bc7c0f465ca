// @ts-check
// The chosen whole's votes close up, beside the votes of the same parts for a rival.

import { fixed } from "../../maths/format.js";
import { SIZE, scaleOf } from "../../maths/scene/poses.js";
import { UPSIDE_DOWN } from "../../maths/scene/scene.js";
import { button } from "../../ui/controls.js";
import { classes, h, note, stack, useLab } from "../../ui/h.js";
import { dots, line, path, pins, votesFor } from "./marks.js";
import { colourOf } from "./subject.js";

/** @typedef {import("./subject.js").Props} Props */

const CLOSE_UP = 200; // the units across one, in which the sheet's marks look right

/** @param {Props} props */
export function CloseUps({ subject: { scene } }) {
  const { t } = useLab();
  const whole = scene?.chosen;
  /** @param {import("../../maths/scene/scene.js").Reading | undefined} reading @param {string} kind */
  function closeUp(reading, kind) {
    const caption = reading ? t("scenes.votes.for", { name: reading.name }) : "–";
    const picture = { viewBox: `0 0 ${CLOSE_UP} ${CLOSE_UP}`, role: "img", "aria-label": caption };
    return h(
      "figure",
      { class: "captioned", testid: `votes-${kind}` },
      h("svg", { class: "scene-marks close-up", ...picture }, reading && marks(reading, kind)),
      h("figcaption", {}, caption),
    );
  }
  /** @param {import("../../maths/scene/scene.js").Reading} reading @param {string} kind */
  function marks(reading, kind) {
    if (!whole) return null;
    const zoom = CLOSE_UP / (1.45 * SIZE * scaleOf(whole.pose));
    const [x, y] = [0, 1].map((axis) => CLOSE_UP / 2 - zoom * whole.pose[axis]);
    const ink = scene.strokesOf(whole).map((n) => line(scene.strokes[n]));
    return h(
      "g",
      { transform: `matrix(${zoom} 0 0 ${zoom} ${x} ${y})`, style: `--thin:${1 / zoom}` },
      path("ink", ink),
      dots(scene, whole.parts, "parts free"),
      h("g", { class: kind, color: colourOf(scene, whole) }, pins(votesFor(scene, whole, reading))),
    );
  }
  const rival = whole && scene.rivalOf(whole);
  return h("div", { class: "close-ups" }, closeUp(whole, "own"), closeUp(rival, "rival"));
}

/** How well the parts agree on each class. A press makes that class the rival.
 * @param {Props & {hasSheet?: boolean}} props */
export function Rivals({ subject: { scene, sheet, show }, hasSheet }) {
  const { t, theme } = useLab();
  const whole = scene?.chosen;
  if (!whole) return note(t("scenes.votes.none"));
  const rival = scene.rivalOf(whole);
  const bars = scene.readings(whole).map(({ name, presence }) => {
    const isPressed = name === scene.sheet.rival && name !== whole.name;
    const press = () => show({ ...sheet(), rival: isPressed || name === whole.name ? null : name });
    const bar = h("i", { style: `transform:scaleY(${presence.toFixed(2)})` });
    const face = [
      h("small", {}, fixed(presence)),
      h("span", { class: "gauge" }, bar),
      h("b", {}, name),
    ];
    return button(face, press, {
      class: classes(name === whole.name && "own", name === rival?.name && "shown"),
      title: name,
      testid: `rival-${name}`,
      "aria-pressed": isPressed,
    });
  });
  const style = `--own:${colourOf(scene, whole, theme)}`;
  const twin = UPSIDE_DOWN[whole.name];
  return stack(
    h("h3", {}, t("scenes.votes.title", { name: whole.name })),
    h("div", { class: "rivals", style }, bars),
    note(
      t(hasSheet ? "scenes.votes.hint" : "scenes.votes.choose"),
      twin && ` ${t("scenes.votes.twin")}`,
    ),
  );
}
