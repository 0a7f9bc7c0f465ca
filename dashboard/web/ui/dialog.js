// @ts-check

import { h } from "./h.js";
import { button } from "./controls.js";

/**
 * Open a dialog in place of any other. Escape, its cross or a click outside closes it.
 * @param {import("../state/lab.js").Lab} lab
 * @param {import("./h.js").Child} title
 * @param {...(import("./h.js").Child | import("./h.js").Child[])} content
 */
export function dialog({ root, id, notify, text: { t } }, title, ...content) {
  root.querySelector("dialog")?.remove();
  notify();
  const close = () => element.close();
  const cross = button("✕", close, { class: "quiet", "aria-label": t("shell.close") });
  const head = h(
    "div",
    { class: "row" },
    h("h2", { id: `dialog-${id}`, class: "grow" }, title),
    cross,
  );
  const body = h("div", { class: "stack" }, head, ...content);
  const element = h("dialog", { "aria-labelledby": `dialog-${id}` }, body);
  element.addEventListener("close", () => element.remove());
  // The second click of a double click on what opened it lands outside it too.
  element.addEventListener(
    "click",
    (event) => event.target === element && event.detail < 2 && close(),
  );
  root.append(element);
  element.showModal();
  return close;
}
