// @ts-check
// Eyes, a nose and a mouth to drag about. Three lessons use them.

import { ask } from "../../shell/channel.js";
import { attr, svg } from "../../shell/dom.js";
import { watch } from "../../shell/store.js";
import { t } from "../../shell/text.js";
import { knob } from "../../widgets/knobs.js";
import { draggable, pathOf, placed } from "./stage.js";

/** @type {{parts: Record<string, number[][][]>, wholes: Record<string, Record<string, number[]>>,
 *   reach: number}} */
export const shapes = await ask("shapes", { model: null });

const RANGE = 16; // keeps a whole part inside the picture

/** @param {string} lesson @param {string} name */
export function part(lesson, name, [x, y] = shapes.wholes.face[name]) {
  const knobs = [
    knob(`${lesson}.${name}.x`, x, -RANGE, RANGE),
    knob(`${lesson}.${name}.y`, y, -RANGE, RANGE),
    knob(`${lesson}.${name}.angle`, 0, -180, 180),
  ];
  const pose = () => knobs.map((each) => each.get());
  const width = name === "nose" ? 9 : 19;
  const element = svg(
    "g",
    { class: "part" },
    svg("rect", { x: -width / 2, y: -3.8, width, height: 7.6, rx: 2 }),
    svg("path", { d: pathOf(shapes.parts[name]) }),
  );
  watch(pose, (now) => attr(element, { transform: placed(now) }));
  draggable(element, t(`lessons.parts.${name}`), [knobs[0], knobs[1]]);
  return { name, knobs, pose, element };
}

/** @param {string} lesson */
export const faceParts = (lesson) => Object.keys(shapes.parts).map((name) => part(lesson, name));

/** For a request. @param {ReturnType<typeof part>[]} parts */
export const posesOf = (parts) => Object.fromEntries(parts.map(({ name, pose }) => [name, pose()]));
