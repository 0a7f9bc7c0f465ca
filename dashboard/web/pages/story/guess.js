// @ts-check
// A question to guess at before the step that answers it.

import { knob } from "../../state/knobs.js";
import { button } from "../../ui/controls.js";
import { h, useFollow, useLab } from "../../ui/h.js";

/** @param {{step: import("./steps.js").Step}} props  The step that answers it. */
export function Guess({ step: { name, answer } }) {
  const lab = useLab();
  const { t, rich, text } = lab;
  const keys = text.keysUnder(`steps.${name}.guesses`);
  const guess = knob(lab, `guess.${name}`, 0, 0, keys.length - 1);
  const known = useFollow(
    () => (guess.isSet() ? name : null),
    async () => (typeof answer === "function" ? answer(lab) : { right: answer }),
  );
  const chosen = guess.isSet() && keys[guess.get()];
  const choices = keys.map((key, n) =>
    button(t(`steps.${name}.guesses.${key}`), () => guess.set(n), {
      testid: `guess-${key}`,
      "aria-pressed": key === chosen,
    }),
  );
  const reply = known && [
    rich(chosen === known.right ? "story.right" : "story.wrong", {
      answer: t(`steps.${name}.guesses.${known.right}`),
    }),
    " ",
    rich(`steps.${name}.why`, /** @type {import("./steps.js").Answer} */ (known).values),
  ];
  return h(
    "div",
    { class: "story-guess unsaved" },
    h("p", {}, h("b", {}, t("story.guess")), " ", rich(`steps.${name}.question`)),
    h("div", { class: "row" }, choices),
    h("p", { class: "reply", testid: "guess-answer", "aria-live": "polite" }, reply),
  );
}
