// @ts-check
// The routing page by itself, as a file and a notebook both show it.

import { recordedModel, recordingTransport } from "../backends/recording.js";
import routing from "../pages/routing/page.js";
import { h } from "../ui/h.js";
import { createLab, present } from "../state/lab.js";
import { createNotices } from "../state/notices.js";
import { createStore } from "../state/store.js";
import { createText } from "../state/text.js";
import { select } from "../ui/controls.js";

/**
 * @typedef {import("../state/lab.js").Lab} Lab
 * @typedef {import("../state/lab.js").Theme} Theme
 *
 * @typedef {object} Opening  What Python gives. It holds either a recording or a model.
 * @property {Record<string, import("../state/lab.js").Setup>} setups  By language.
 * @property {string} styles
 * @property {string | null} [language]
 * @property {import("../backends/recording.js").Recording} [recording]
 * @property {import("../backends/calls.js").Model} [model]
 *
 * @typedef {object} Options
 * @property {Theme} theme
 * @property {boolean} [isEmbedded]
 * @property {import("../backends/calls.js").Transport} [transport]  For a model.
 * @property {(lab: Lab) => Node} [tools]  Beside the choice of language.
 * @property {Parameters<typeof routing>[1]} [more]
 */

/** @param {ParentNode} parent @param {Opening} opening @param {Options} options */
export function embed(parent, opening, { theme, isEmbedded, tools, more, ...options }) {
  const { setups, styles, recording } = opening;
  const wishes = [opening.language, ...navigator.languages].map((tag) => tag?.split("-")[0] ?? "");
  let language = wishes.find((wish) => Object.hasOwn(setups, wish)) ?? "en";
  const name = createText(setups[language]).t("hosts.trace");
  const { transport, model } = /** @type {import("../state/lab.js").Host} */ (
    recording
      ? { transport: recordingTransport(recording), model: recordedModel(recording, name) }
      : { transport: options.transport, model: opening.model }
  );
  const [store, notices] = [createStore(), createNotices()];
  if (recording) store.update({ file: { name } });

  const frame = h("div", { class: isEmbedded ? "lab-frame embedded" : "lab-frame" });
  parent.append(h("style", {}, styles), frame);
  let life = new AbortController();

  /** @param {string} [focused]  The test id of a control that keeps the keyboard's focus. */
  function open(focused) {
    life.abort();
    life = new AbortController();
    const [setup, { signal }] = [setups[language], life];
    const host = { setup, theme, store, transport, model, notices, signal, isEmbedded };
    const lab = createLab({ page: "routing", ...host });
    lab.store.watchChanges(
      () => store.view.file,
      () => open(),
    );
    frame.append(lab.root);
    present(lab, masthead(lab), routing(lab, more));
    /** @type {HTMLElement | null} */ (frame.querySelector(`[data-testid="${focused}"]`))?.focus();
  }

  /** @param {Lab} lab */
  function masthead(lab) {
    const { t, rich } = lab.text;
    const choose = (/** @type {string} */ code) => {
      language = code;
      open("language");
    };
    const languages = select(t("shell.language"), choose, { testid: "language" });
    languages.show(Object.entries(lab.setup.languages), language);
    return h(
      "header",
      { class: "masthead" },
      h(isEmbedded ? "h2" : "h1", {}, "Capsule Lab"),
      h("p", {}, rich("shell.taglines.routing")),
      h("div", { class: "row" }, tools?.(lab), languages.element),
    );
  }

  open();
  return {
    notices,
    text: () => createText(setups[language]),
    /** @param {Theme} next @param {string} [focused] */
    setTheme(next, focused) {
      if (next === theme) return;
      theme = next;
      open(focused);
    },
    close: () => life.abort(),
  };
}
