// @ts-check
// A panel on the whole screen, until Escape.

import { button, select } from "../../ui/controls.js";
import { panelsOf, showAlone } from "./alone.js";

/** @param {import("../../state/lab.js").Lab} lab @param {string} first @param {() => void} onLeave */
export function presentPanel(lab, first, onLeave) {
  const { root, text } = lab;
  const names = [...panelsOf(lab).keys()];
  const talk = new AbortController();
  const { signal } = talk;
  let shown = new AbortController();

  /** @param {string | undefined} name */
  function show(name) {
    if (!name) return;
    shown.abort();
    shown = new AbortController();
    const choice = select(text.t("teaching.panel"), show, { testid: "alone-panel" });
    choice.show(
      names.map((each) => [each, text.t(`teaching.panels.${each}`)]),
      name,
    );
    const exit = button(text.t("teaching.leave"), leave, { class: "quiet", testid: "leave" });
    showAlone(lab, name, shown.signal, [choice.element, exit], (direction) =>
      show(names[names.indexOf(name) + direction]),
    );
    root.focus();
  }

  function leave() {
    shown.abort();
    talk.abort();
    if (document.fullscreenElement) document.exitFullscreen();
    onLeave();
  }

  lab.signal.addEventListener("abort", leave, { signal });
  // In full screen the browser keeps Escape for itself, and says only that it has left.
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || leave(), {
    signal,
  });
  lab.events.addEventListener(
    "keydown",
    ({ key }) => key === "Escape" && !root.querySelector("dialog[open]") && leave(),
    { signal },
  );
  show(first);
  // An iPhone has no full screen and a frame may refuse it. The panel then fills the window.
  document.documentElement.requestFullscreen?.().catch(() => {});
}
