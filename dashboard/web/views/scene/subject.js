// @ts-check
// What the views of a scene look at: one sheet, the network's reading of it, and what can be done to it.

import { clamp } from "../../maths/numbers.js";
import { same } from "../../maths/same.js";
import { compose, inverse } from "../../maths/scene/poses.js";
import { readSheet } from "../../maths/scene/reading.js";
import { letGo, placementOf, SIZES, SPAN, sheetOf } from "../../maths/scene/sheet.js";
import { MAX_POINTS, MAX_STROKES } from "../../state/view.js";
import { useFollow, useLab, useMemo, useSignal } from "../../ui/h.js";

/**
 * @typedef {import("../../maths/scene/sheet.js").Sheet} Sheet
 * @typedef {import("../../maths/scene/strokes.js").Stroke} Stroke
 * @typedef {import("../../maths/scene/scene.js").Whole} Whole
 * @typedef {import("../../maths/scene/reading.js").SheetScene} Scene
 * @typedef {ReturnType<typeof useSheet>} Subject
 * @typedef {{subject: Subject}} Props
 */

// Neighbours in these lists differ for every common colour blindness.
const COLOURS = {
  dark: ["#5cb8ff", "#ff9a45", "#5fe0b0", "#ff86b8", "#f5dd62", "#b9a5ff"],
  light: ["#1272b8", "#c74d00", "#0b7f5b", "#c22f72", "#8a6d00", "#6a4bd6"],
};
export const ITERATIONS = 3; // as in model/poses/agreement.py

/** The sheet is dark in both themes. @param {Scene} scene @param {Whole} whole
 * @param {"light" | "dark"} [theme] */
export const colourOf = (scene, whole, theme = "dark") =>
  COLOURS[theme][scene.written.indexOf(whole) % COLOURS[theme].length];

/** @param {{part: import("../../maths/scene/poses.js").Pose, name: string,
 *   guess: number}} vote */
const partOf = ({ part, name, guess }) => ({ pose: Array.from(part), name, guess });

/**
 * @param {string} name  The view keeps each sheet under its own.
 * @param {() => Sheet} opening @param {"draw" | "move"} [firstTool]
 * @param {import("../../maths/scene/reading.js").Taught[]} [given]  Known beside the user's symbols.
 */
export function useSheet(name, opening, firstTool = "draw", given = []) {
  const lab = useLab();
  const { view } = lab;
  const [first, tool] = [useMemo(opening, []), useSignal(firstTool)];
  const sheet = () => view.sheets[name] ?? first;
  const isOwn = (/** @type {{name: string}} */ { name }) =>
    view.symbols.some((own) => own.name === name);
  const symbols = () => [...given.filter((symbol) => !isOwn(symbol)), ...view.symbols];
  const scene = useFollow(
    () => {
      const subject = { sheet: sheet(), symbols: symbols(), isWriting: lab.isPenDown.value };
      return subject.sheet.strokes.length ? subject : null;
    },
    (subject) => readSheet(lab.backend.scene, subject),
  );

  /** @param {Sheet} next @param {import("../../state/store.js").Changes} [alongside] */
  const show = (next, alongside) =>
    lab.act({ sheets: { ...view.sheets, [name]: next }, ...alongside });

  /** @param {Stroke[]} strokes @returns {boolean}  Whether the sheet holds them. */
  function write(strokes) {
    const fits = strokes.length <= MAX_STROKES && strokes.flat().length <= MAX_POINTS;
    if (fits) show(sheetOf(strokes), { sceneStep: null });
    else lab.notify(lab.t("scenes.full", { strokes: MAX_STROKES, points: MAX_POINTS }));
    return fits;
  }

  /** Take these strokes in hand, or with null all of them.
   * @param {number[] | null} held @param {Partial<Sheet>} [choices] */
  const hold = (held, choices) => show({ ...letGo(sheet()), held, ...choices });

  return {
    scene,
    tool,
    sheet,
    symbols,
    show,
    write,
    hold,
    /** What new strokes are added to. The user's first stroke takes a prepared case away. */
    ownStrokes: () => (sheet().example ? [] : letGo(sheet()).strokes),

    /** @param {Whole} whole @param {number} [i]  One of its parts.
     * @param {boolean} [isAlone]  Whether it is taken in hand without the rest of the sheet. */
    choose(whole, i, isAlone = true) {
      if (!scene) return;
      const vote =
        i === undefined ? scene.telling(whole) : { ...scene.vote(i, whole), name: whole.name };
      const focus = [whole.pose[0], whole.pose[1]].map(Math.round);
      hold(isAlone ? scene.strokesOf(whole) : null, { focus, part: vote ? partOf(vote) : null });
    },

    /** @param {Partial<Sheet["move"]>} changes */
    move(changes) {
      const now = sheet();
      const { x, y, turn, size } = { ...now.move, ...changes };
      const move = {
        x: Math.round(clamp(x, -SPAN[0], SPAN[0])),
        y: Math.round(clamp(y, -SPAN[1], SPAN[1])),
        turn: Math.round(Math.abs(turn) > 180 ? turn - 360 * Math.round(turn / 360) : turn),
        size: Math.round(100 * clamp(size, SIZES[0], SIZES[1])) / 100,
      };
      // The part that the page chose is kept from here on, so that the user follows one part.
      const vote = !now.held && same(scene?.sheet.strokes, now.strokes) && scene?.shownVote;
      const back = scene && inverse(placementOf(scene.sheet));
      const part = vote && back ? partOf({ ...vote, part: compose(back, vote.part) }) : null;
      show({ ...now, move, part: now.part ?? part });
    },
  };
}

/** The iterations of the first layer, and then the second layer as one more step.
 * @param {import("../../ui/h.js").Lab} lab @returns {import("../../state/lab.js").Steps} */
export const sceneSteps = ({ view, act, t }) => ({
  last: ITERATIONS,
  pace: 1400,
  get position() {
    return Math.min(view.sceneStep ?? ITERATIONS, ITERATIONS);
  },
  get label() {
    const k = this.position + 1;
    return k > ITERATIONS ? t("scenes.second_layer") : t("home.iteration", { k, r: ITERATIONS });
  },
  go: (sceneStep) => act({ sceneStep }),
});
