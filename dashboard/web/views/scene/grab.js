// @ts-check
// Taking hold of ink on the sheet, and moving, turning or scaling it by pointer or by keyboard.

import { clamp } from "../../maths/numbers.js";
import { written } from "../../maths/scene/handwriting.js";
import { angleOf, apply, gap, inverse } from "../../maths/scene/poses.js";
import { asMoved, heldStrokes, MIDDLE, placementOf, SPAN } from "../../maths/scene/sheet.js";
import { boundsOf, marksOf, nearestStroke } from "../../maths/scene/strokes.js";
import { highestFirst } from "../../maths/vectors.js";
import { h, useRef } from "../../ui/h.js";
import { HALF_HEIGHT, HALF_WIDTH, line, path } from "./marks.js";

/**
 * @typedef {import("./subject.js").Subject} Subject
 * @typedef {import("../../maths/scene/sheet.js").Sheet} Sheet
 * @typedef {{box: DOMRect, move: Sheet["move"], pivot: number[] | null, isTap: boolean,
 *   pointers: Map<number, {from: number[], to: number[]}>}} Drag
 */

const [REACH, TAP] = [22, 4]; // pixels of the screen
const [NUDGE, TYPED_HEIGHT] = [10, 130]; // the sheet's units

/** The middle of what is held, and the handle that turns and scales it. @param {Sheet} sheet */
function handleOf(sheet) {
  const { centre, high } = boundsOf(heldStrokes(sheet));
  const placement = placementOf(sheet);
  const corner = apply(placement, [high[0] + 45, centre[1]]);
  const knob = corner.map((value, axis) => clamp(value, REACH, SPAN[axis] - REACH));
  return { pivot: apply(placement, centre), knob };
}

/** @param {import("./subject.js").Props} props */
export function Handle({ subject }) {
  if (!heldStrokes(subject.sheet()).length) return null;
  const { pivot, knob } = handleOf(subject.sheet());
  return h(
    "g",
    { class: "handle unsaved" },
    path("arm", [line([pivot, knob])]),
    h(
      "g",
      { class: "knob" },
      h("circle", { cx: knob[0], cy: knob[1], r: 15, testid: "handle" }),
      h("path", { d: `M${knob[0] + 7} ${knob[1]}a7 7 0 1 1 -3 -5.7m1 -4.5v5.5h-5.5` }),
    ),
  );
}

/** What lies at a point is taken in hand: a whole, other ink, or else the whole sheet.
 * @param {Subject} subject @param {number[]} point @param {number} reach */
function take({ scene, sheet, choose, hold }, point, reach) {
  const { strokes, held } = asMoved(sheet());
  const [nearest, whole] = [nearestStroke(strokes, point), scene?.nearest(point)];
  const isOnInk = nearest.distance < reach;
  // Ink that is in hand stays so, or it could not be pulled out of a crowd again.
  if (held && nearestStroke(heldStrokes(asMoved(sheet())), point).distance < reach) return;
  const [x, y] = whole ? apply(inverse(whole.pose), point) : [];
  const owner =
    isOnInk && scene?.wholes.find((each) => scene.strokesOf(each).includes(nearest.index));
  const isInFrame = Math.abs(x) < HALF_WIDTH && Math.abs(y) < HALF_HEIGHT;
  if (owner) choose(owner);
  else if (isOnInk) {
    const mark = marksOf(strokes).find(({ indices }) => indices.includes(nearest.index));
    hold(mark?.indices ?? null, { focus: point.map(Math.round), part: null });
  } else if (whole && isInFrame) choose(whole);
  else if (held) hold(null);
}

/** The listeners of the surface that lies over the ink.
 * @param {Subject} subject @param {(() => void) | undefined} onPart  After a tap has chosen one. */
export function useGrab(subject, onPart) {
  const drag = useRef(/** @type {Drag | null} */ (null));
  /** @param {PointerEvent} event @param {DOMRect} box */
  const pointOf = ({ clientX, clientY }, { left, top, width }) =>
    [clientX - left, clientY - top].map((pixels) => (pixels * SPAN[0]) / width);

  /** @param {PointerEvent & {currentTarget: Element}} event */
  function onpointerdown(event) {
    if (event.button !== 0 || !subject.sheet().strokes.length) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const box = event.currentTarget.getBoundingClientRect();
    const [point, reach] = [pointOf(event, box), (REACH * SPAN[0]) / box.width];
    const { pivot, knob } = handleOf(subject.sheet());
    const isOnHandle = gap(point, knob) < reach;
    if (!drag.current && !isOnHandle) take(subject, point, reach);
    // A second finger starts the gesture again from where the first one is.
    const earlier = [...(drag.current?.pointers ?? [])].slice(0, 1);
    const pointers = new Map(earlier.map(([id, { to }]) => [id, { from: to, to }]));
    pointers.set(event.pointerId, { from: point, to: point });
    const { move } = subject.sheet();
    drag.current = {
      box,
      pointers,
      move,
      pivot: isOnHandle ? pivot : null,
      isTap: !earlier.length,
    };
  }

  /** @param {PointerEvent} event */
  function onpointermove(event) {
    const [now, pointer] = [drag.current, drag.current?.pointers.get(event.pointerId)];
    if (!now || !pointer) return;
    pointer.to = pointOf(event, now.box);
    now.isTap &&= gap(pointer.from, pointer.to) < (TAP * SPAN[0]) / now.box.width;
    if (now.isTap) return;
    // The handle turns the ink about its middle, as a second finger does about the first.
    const fixed = now.pivot ? [{ from: now.pivot, to: now.pivot }] : [];
    const [first, second] = [...fixed, ...now.pointers.values()];
    const [x, y] = [0, 1].map((axis) => first.to[axis] - first.from[axis]);
    if (!second) return subject.move({ x: now.move.x + x, y: now.move.y + y });
    const [before, after] = /** @type {const} */ (["from", "to"]).map((when) => ({
      angle: angleOf([0, 0, ...second[when].map((value, axis) => value - first[when][axis])]),
      length: gap(first[when], second[when]) || 1,
    }));
    const turn = now.move.turn + after.angle - before.angle;
    subject.move({ turn, size: (now.move.size * after.length) / before.length });
  }

  /** @param {PointerEvent} event */
  function onlostpointercapture({ pointerId }) {
    const [now, { scene }] = [drag.current, subject];
    const point = now?.pointers.get(pointerId)?.to;
    drag.current = null;
    if (!now?.isTap || now.pivot || !point || !scene || !onPart) return;
    const owned = scene.wholes.flatMap((whole) => whole.parts);
    const [i] = highestFirst(owned, (part) => -gap(scene.parts[part], point));
    const whole = scene.wholes.find(({ parts }) => parts.includes(i));
    if (!whole || gap(scene.parts[i], point) > (REACH * SPAN[0]) / now.box.width) return;
    subject.choose(whole, i);
    onPart();
  }
  return { onpointerdown, onpointermove, onlostpointercapture };
}

/** Where there is most room for one more thing, the nearer to the middle the better.
 * @param {number[][][]} strokes */
export function freePlace(strokes) {
  const places = [250, 110, 390].flatMap((y) => [500, 300, 700, 100, 900].map((x) => [x, y]));
  const room = (/** @type {number} */ n) =>
    Math.min(nearestStroke(strokes, places[n]).distance, 150);
  return places[highestFirst([...places.keys()], room)[0]];
}

/** The arrows move what is held, [ and ] turn it, + and − scale it, and a digit writes itself.
 * @param {Subject} subject @param {KeyboardEvent} event */
export function obeyKey(subject, event) {
  const { x, y, turn, size } = subject.sheet().move;
  const changes = {
    ...{ ArrowLeft: { x: x - NUDGE }, ArrowRight: { x: x + NUDGE } },
    ...{ ArrowUp: { y: y - NUDGE }, ArrowDown: { y: y + NUDGE } },
    ...{ "[": { turn: turn + 5 }, "]": { turn: turn - 5 } },
    ...{ "+": { size: size + 0.05 }, "=": { size: size + 0.05 }, "-": { size: size - 0.05 } },
  }[event.key];
  if (event.ctrlKey || event.metaKey || !(changes || /^\d$/.test(event.key))) return;
  event.preventDefault();
  if (changes) return subject.move(changes);
  // Each typed digit stands to the right of the last stroke, so that they form a number.
  const strokes = subject.ownStrokes();
  const start = [MIDDLE[0] / 2, MIDDLE[1]];
  const next = strokes.length ? [boundsOf(strokes).high[0] + 0.6 * TYPED_HEIGHT, MIDDLE[1]] : start;
  const place = next[0] < SPAN[0] - TYPED_HEIGHT / 2 ? next : freePlace(strokes);
  subject.write([...strokes, ...written(event.key, place, 0, TYPED_HEIGHT)]);
}
