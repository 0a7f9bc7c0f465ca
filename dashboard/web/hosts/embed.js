// @ts-check
// One page by itself, as a file and a notebook both show it.

import { recordedModel, recordingTransport } from "../backends/recording.js";
import DiagnosisPage from "../pages/diagnosis/page.js";
import Routing from "../pages/routing/page.js";
import { createNotices } from "../state/notices.js";
import { createStore } from "../state/store.js";
import { createText } from "../state/text.js";
import { checked } from "../state/view.js";
import { h } from "../ui/h.js";
import { mountPage } from "./frame/frame.js";
import { Masthead } from "./frame/header.js";

/**
 * @typedef {import("../state/lab.js").Theme} Theme
 *
 * @typedef {object} Opening  What Python gives. It holds a recording, a diagnosis or a model.
 * @property {Record<string, import("../state/lab.js").Setup>} setups  By language.
 * @property {string} styles
 * @property {string | null} [language]
 * @property {string} [origin]  Where a recording comes from.
 * @property {object | null} [view]  The fields that it opens on.
 * @property {import("../backends/recording.js").Recording} [recording]
 * @property {import("../pages/diagnosis/page.js").Diagnosis} [diagnosis]
 * @property {import("../backends/calls.js").Model} [model]
 *
 * @typedef {object} Options
 * @property {Theme} theme
 * @property {boolean} [isInCell]
 * @property {import("../backends/calls.js").Transport} [transport]  For a model.
 * @property {() => import("../ui/h.js").Children} [tools]  A view, beside the choice of language.
 * @property {Parameters<typeof Routing>[0]["more"]} [more]
 * @property {{name: string, view: (props: {}) => import("../ui/h.js").Children}} [page]  If not the
 *   routing page.
 */

/** @param {ParentNode} parent @param {Opening} opening @param {Options} options */
export function embed(parent, opening, { theme, isInCell, tools, more, page, ...options }) {
  const { setups, styles, diagnosis } = opening;
  const recording = diagnosis
    ? { examples: diagnosis.reports[0].examples[0], W: null }
    : opening.recording;
  if (diagnosis) page = { name: "diagnosis", view: () => h(DiagnosisPage, { diagnosis }) };
  const wishes = [opening.language, ...navigator.languages].map((tag) => tag?.split("-")[0] ?? "");
  let language = wishes.find((wish) => Object.hasOwn(setups, wish)) ?? "en";
  const name =
    opening.origin || diagnosis?.reports[0].name || createText(setups[language]).t("hosts.trace");
  const { transport, model } = /** @type {import("../state/lab.js").Host} */ (
    recording
      ? { transport: recordingTransport(recording), model: recordedModel(recording, name) }
      : { transport: options.transport, model: opening.model }
  );
  const store = createStore();
  store.start(checked(opening.view ?? {}));
  const notices = createNotices(store);

  const frame = document.createElement("div");
  frame.className = isInCell ? "lab-frame embedded" : "lab-frame";
  parent.append(Object.assign(document.createElement("style"), { textContent: styles }), frame);
  let life = new AbortController();

  /** @param {string} [focused]  The test id of a control that keeps the keyboard's focus. */
  function open(focused) {
    life.abort();
    life = new AbortController();
    const [setup, closed] = [setups[language], life.signal];
    const host = { setup, theme, store, transport, model, notices, closed, isInCell };
    const [shown, content] = page
      ? [page.name, h(page.view, {})]
      : ["routing", h(Routing, { more })];
    const head = { title: "Capsule Lab", tagline: shown, heading: isInCell ? "h2" : "h1" };
    const masthead = h(Masthead, { ...head, setLanguage }, tools && h(tools));
    store.onNewSubject(open, closed);
    mountPage(frame, { page: shown, ...host }, [masthead, content]);
    /** @type {HTMLElement | null} */ (frame.querySelector(`[data-testid="${focused}"]`))?.focus();
  }

  /** @param {string} code */
  function setLanguage(code) {
    language = code;
    open("language");
  }

  open();
  return {
    notices,
    /** @param {Theme} next @param {string} [focused] */
    setTheme(next, focused) {
      if (next === theme) return;
      theme = next;
      open(focused);
    },
    close: () => life.abort(),
  };
}
