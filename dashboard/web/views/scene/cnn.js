// @ts-check
// The chosen whole, read by a CNN that learned from upright digits too.

import { angleOf } from "../../maths/scene/poses.js";
import { rounded } from "../../maths/scene/strokes.js";
import { longest } from "../../maths/vectors.js";
import { h, note, useFollow, useLab } from "../../ui/h.js";
import { Picture } from "../../ui/picture.js";
import { colourOf } from "./subject.js";

const CNN = "claims/cnn";

/** @param {import("./subject.js").Props} props */
export function CnnReading({ subject: { scene } }) {
  const { t, backend, isPenDown, theme } = useLab();
  const whole = scene?.chosen;
  const strokes = whole && rounded(scene.strokesOf(whole).map((n) => scene.strokes[n]));
  // It waits for the pen to lift. Both answers are shown for the same ink, so they come together.
  const reply = useFollow(
    () => {
      if (!whole || !strokes?.length || isPenDown.value) return null;
      const names = (whole.column < 0 ? whole.alone : [whole]).map(({ name }) => name);
      const isTurned = Math.abs(angleOf(whole.pose)) > 30;
      return { strokes, names, isTurned, colour: colourOf(scene, whole, theme) };
    },
    async ({ strokes, ...ours }) => {
      const { images, v } = await backend.transform({ source: { strokes }, model: CNN });
      return { ...ours, image: images[0], answer: String(longest(v[0])) };
    },
  );
  /** @param {string} key @param {string | undefined} name @param {string} [colour] */
  const answer = (key, name, colour) =>
    h(
      "div",
      { class: "answer" },
      h("h3", {}, t(`scenes.cnn.${key}`)),
      h(
        "b",
        {
          testid: `${key}-answer`,
          style: { color: colour },
          class: name && name.length > 2 && "long",
        },
        name ?? "–",
      ),
    );
  function verdict() {
    if (!reply) return "waiting";
    if (!/^\d$/.test(reply.names[0])) return "symbol";
    if (reply.names.includes(reply.answer)) return "agree";
    return reply.isTurned ? "turned" : "differ";
  }
  return [
    h(
      "div",
      { class: "two-readers" },
      h(Picture, { image: reply?.image, label: t("scenes.cnn.input") }),
      answer("poses", reply?.names[0], reply?.colour),
      answer("cnn", reply?.answer),
    ),
    note(t(`scenes.cnn.${verdict()}`)),
  ];
}
