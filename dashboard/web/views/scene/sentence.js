// @ts-check
// What the sheet shows, in words.

import { angleOf } from "../../maths/scene/poses.js";
import { sentence, useLab } from "../../ui/h.js";
import { degrees, FAINT } from "./marks.js";
import { ITERATIONS } from "./subject.js";

const MUCH = 0.15; // of the parts. A few strays are not worth a sentence

/**
 * The sentences' keys under `scenes.says`, each with its values.
 * @param {import("./subject.js").Scene | null} scene @param {number} step
 * @returns {[string, Record<string, string | number>?][]}
 */
export function findings(scene, step) {
  if (!scene) return [["empty"]];
  const { chosen, parts, unexplained, wholes, sheet } = scene;
  if (sheet.example === "crowding" && step === ITERATIONS)
    return [[wholes.length < 2 ? "crowded" : "apart", { n: wholes.length }]];
  if (!chosen) return [["nothing"]];
  const n = unexplained.length;
  if (step === 0) return [["even", { n: parts.length }]];
  if (step < ITERATIONS) return [["handed"]];

  const { name, pose, alone, column } = chosen;
  const number = scene.numbers.find((each) => each.column === column) ?? scene.numbers.at(0);
  const settled = number?.wholes.find(({ name, alone }) => alone[1]?.name === name);
  const isUpsideDown = number && Math.abs(angleOf(number.pose)) > 150;
  /** @type {([string, Record<string, string | number>?] | false | undefined)[]} */
  const said = [
    ["whole", { name, n: chosen.parts.length, angle: degrees(pose) }],
    chosen.presence < FAINT && ["faint"],
    column < 0 && alone.length > 1 && ["both", { name: alone[1].name }],
    number && [isUpsideDown ? "upside_down" : "number", { text: number.text }],
    settled && ["settled", { name: settled.name, alone: settled.alone[0].name }],
    n > MUCH * parts.length && [sheet.example === "scrambled" ? "scrambled" : "unexplained", { n }],
  ];
  return said.flatMap((each) => (each ? [each] : []));
}

/** @param {import("./subject.js").Props & {step?: number}} props */
export function SceneSentence({ subject: { scene }, step = ITERATIONS }) {
  const { rich } = useLab();
  return sentence(
    findings(scene, step).map(([key, values]) => [rich(`scenes.says.${key}`, values), " "]),
  );
}
