// @ts-check
// Play, step, reset, and a slider through the run.

import { attr, fill, h } from "../../ui/h.js";
import { button, dimWhen, slider } from "../../ui/controls.js";
import { onArrowKeys } from "../../ui/steps.js";

/** @param {import("../../state/lab.js").Lab} lab @param {import("./run.js").Training} training */
export function transport(lab, training) {
  const { watch } = lab.store;
  const { t } = lab.text;
  const { position, goTo } = training;
  const step = (/** @type {number} */ direction) => goTo(position() + direction);
  onArrowKeys(lab, step);

  const play = button("", training.playOrPause, { class: "primary play", testid: "train-play" });
  watch(
    () => training.isPlaying() || training.isWaiting(),
    (isOn) => fill(attr(play, { "aria-pressed": isOn }), t(isOn ? "home.pause" : "home.play")),
  );
  const scrubber = h("div", { class: "grow" });
  watch(training.steps, (steps) => {
    if (!steps) return;
    const format = (/** @type {number} */ frame) =>
      t("train.step_of", { step: steps[frame], all: steps[steps.length - 1] });
    const range = { min: 0, max: steps.length - 1, step: 1, get: position, set: goTo };
    const label = t("train.scrub");
    fill(scrubber, slider(lab, { ...range, label, format, testid: "train-frame" }).element);
  });
  const status = h("span", { class: "note", role: "status", testid: "train-status" });
  watch(
    () => ({ place: training.run()?.place, isWaiting: training.isWaiting() }),
    ({ place, isWaiting }) => {
      status.classList.toggle("queued", Boolean(place));
      fill(status, isWaiting && (place ? t("train.queued", { place }) : t("train.training")));
    },
  );
  const next = button(t("train.step"), () => step(1), { testid: "train-step" });
  const reset = button(t("train.reset"), training.reset, { testid: "train-reset" });
  return h(
    "div",
    { class: "row train-transport" },
    play,
    dimWhen(lab, next, training.isAtEnd),
    reset,
    scrubber,
    status,
  );
}
