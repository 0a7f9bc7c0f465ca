// @ts-check
// The greatest length that each voter has reached, with those marked that were never long.

import { fixed, percent, whole } from "../maths/format.js";
import { clamp, range } from "../maths/numbers.js";
import { h, note, useLab } from "../ui/h.js";
import { explained } from "../ui/overlays.js";

const ROW = 64; // voters, where their places are not known

/**
 * @param {{longest: ArrayLike<number>, silent: number[], count: number, layer?: string,
 *   windows?: import("../maths/trace.js").Windows | null}} props  `count` is of the inputs. With
 *   `windows`, each type of capsule is a square of its places.
 */
export function SilentCapsules({ longest, silent, count, layer, windows }) {
  const lab = useLab();
  const [voters, isSilent] = [longest.length, new Set(silent)];
  const across = windows?.grid ?? Math.min(voters, ROW);
  const size = windows ? across ** 2 : voters;
  /** @param {number} i @param {number} n  Its place in its tile. */
  function cell(i, n) {
    const place = { x: (n % across) + 0.06, y: Math.floor(n / across) + 0.06 };
    const look = isSilent.has(i)
      ? { fill: lab.colours.positive }
      : { fill: lab.colours.accent, opacity: 0.1 + 0.6 * clamp(longest[i], 0, 1) };
    const words = () => lab.t("diagnosis.silent.voter", { i, length: fixed(longest[i], 3) });
    return h("rect", { ...place, width: 0.88, height: 0.88, ...look, ...explained(lab, words) });
  }
  const tiles = range(Math.ceil(voters / size)).map((tile) => {
    const cells = range(Math.min(size, voters - tile * size)).map((n) => cell(tile * size + n, n));
    const picture = h(
      "svg",
      { viewBox: `0 0 ${across} ${Math.ceil(size / across)}`, width: 12 * across },
      cells,
    );
    return windows ? h("figure", {}, picture, h("figcaption", {}, tile)) : picture;
  });
  const values = {
    ...{ n: whole(silent.length), of: whole(voters), count: whole(count) },
    ...{ share: percent(silent.length / voters), layer },
  };
  const title = lab.t(`diagnosis.silent.${layer ? "of_layer" : "title"}`, values);
  return h(
    "div",
    { class: "stack silent-capsules" },
    h("h2", { testid: "silent" }, title),
    h("div", { class: "tiles", role: "img", "aria-label": title }, tiles),
    note(lab.t("diagnosis.silent.how", values), windows && lab.t("diagnosis.silent.types")),
  );
}
