// @ts-check
// Crowding: two copies of the user's digit, before the paper's network and the network of poses.

import { fixed } from "../../maths/format.js";
import { inked, opening } from "../../state/digit.js";
import { h, note, sentence, stack, useFollow, useLab } from "../../ui/h.js";
import { captioned, Picture } from "../../ui/picture.js";
import { LengthBars, wholesIn } from "./networks.js";
import { DraggedPair, offsetKnobs, offsetSlider, readTwo, TRAINED_REACH } from "./two-digits.js";

const FURTHEST = 16; // pixels apart, at which both still lie on the canvas

/** The brief form has one slider, three pictures and no words. It starts with the twins further apart.
 * @param {{isBrief?: boolean}} props */
export function Twins({ isBrief = false }) {
  const lab = useLab();
  const { t, rich } = lab;
  const knobs = offsetKnobs(lab, "twin", isBrief ? [FURTHEST, 4] : [6, 4], FURTHEST);
  const two = useFollow(
    () => ({ digit: inked(lab) ?? opening(lab), offset: knobs.map(({ get }) => get()) }),
    async ({ digit, offset }) => {
      const read = await readTwo(lab, [digit, digit], offset);
      return { ...read, offset, wholes: await wholesIn(lab, read.image) };
    },
  );
  // Neither capsule belongs to one of the twins, so they go by length and take neither colour.
  const [digit = "…", other = "…"] = two?.trace.ranked() ?? [];
  const pictures = [
    h(DraggedPair, { parts: two?.parts, knobs, testid: "twin-parts" }),
    !isBrief && captioned(two?.image, t("claims.seen"), "twin-input"),
    captioned(two?.trace.decoded[0], t("claims.crowding.decoded", { digit }), "twin-longest"),
    !isBrief &&
      captioned(two?.trace.decoded[1], t("claims.decoded", { digit: other }), "twin-next"),
    h(FoundByPoses, { image: two?.image, wholes: two?.wholes ?? [] }),
  ];

  function words() {
    if (!two) return null;
    const [a, b] = two.trace.ranked().map((/** @type {number} */ j) => fixed(two.lengths[j]));
    const names = two.wholes.map(({ name }) => name).join(t("draw.and"));
    return [
      rich("claims.crowding.reading", { digit, other, a, b }),
      t("claims.space"),
      rich(`claims.crowding.${names ? "poses_find" : "poses_find_nothing"}`, { names }),
    ];
  }
  const isUnseen = two && Math.abs(two.offset[0]) > TRAINED_REACH;
  const remark = inked(lab) ? isUnseen && "crowding.unseen" : "stand_in";
  const marked = { [digit]: lab.colours.accent };
  return stack(
    h("div", { class: "pair-frames" }, pictures),
    h(
      "div",
      { class: "under-frames" },
      stack(knobs.slice(0, isBrief ? 1 : 2).map((each) => offsetSlider(lab, each))),
      !isBrief && h(LengthBars, { lengths: two?.lengths, marked }),
      !isBrief &&
        stack(
          sentence(words(), "twin-sentence"),
          note(remark ? t(`claims.${remark}`, { reach: TRAINED_REACH }) : "\u00a0"),
        ),
    ),
  );
}

/** @param {{image?: import("../../maths/image.js").Image, wholes: Awaited<ReturnType<typeof wholesIn>>}} props */
function FoundByPoses({ image, wholes }) {
  const label = useLab().t("claims.crowding.found");
  const frames = wholes.map(({ name, pose: [x, y, a, b] }) =>
    h(
      "g",
      { transform: `matrix(${[a, b, -b, a, x, y]})` },
      h("rect", { x: -7, y: -11, width: 14, height: 22, rx: 1.5 }),
      h("text", { x: -6, y: 10 }, name),
    ),
  );
  const viewBox = `0 0 ${image?.width ?? 1} ${image?.height ?? 1}`;
  return h(
    "figure",
    { class: "captioned found-by-poses" },
    h(Picture, { image, label }),
    h("svg", { viewBox, "aria-hidden": true, testid: "twin-wholes" }, frames),
    h("figcaption", {}, label),
  );
}
